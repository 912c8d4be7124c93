"""A private certificate authority."""

import ssl

import trustme


class CertificateAuthority:
    """Writes its certificates to `directory`. `file` is the path of the root certificate."""

    def __init__(self, directory):
        self._ca, self._directory = trustme.CA(), directory
        self.file = directory / "ca.pem"
        self._ca.cert_pem.write_to_path(self.file)

    def issue_certificate(self, name="127.0.0.1"):
        """Return the path of a PEM file with a new private key and a certificate for `name`."""
        path = self._directory / f"{name}.pem"
        certificate = self._ca.issue_cert(name, common_name=name)
        certificate.private_key_and_cert_chain_pem.write_to_path(path)
        return path

    def create_server_context(self, host="127.0.0.1"):
        """Return a server-side TLS context with a certificate for `host`."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.issue_certificate(host))
        return context
