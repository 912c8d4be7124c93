"""A real kube-apiserver on loopback. No node runs, and by default no controller."""

import json
import secrets
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support import requirements
from tests.support.certificate_authority import CertificateAuthority


@dataclass
class Kubernetes:
    url: str
    token: str
    ca_file: Path
    client_authority: CertificateAuthority
    user: str = "tester"


@contextmanager
def start_kubernetes():
    etcd, apiserver, openssl = map(requirements.find_program, ["etcd", "kube-apiserver", "openssl"])
    url, etcd_url, peer_url = (
        f"{scheme}://127.0.0.1:{requirements.find_free_port()}"
        for scheme in ("https", "http", "http")
    )
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        ca_file = directory / "certs" / "apiserver.crt"
        cluster = Kubernetes(url, secrets.token_hex(16), ca_file, CertificateAuthority(directory))
        (directory / "tokens.csv").write_text(f"{cluster.token},{cluster.user},1,system:masters\n")
        options = {"cwd": directory, "env": {}}
        subprocess.run([openssl, "genrsa", "-out", "signing.key", "2048"], check=True, **options)
        etcd_arguments = (
            f"--data-dir etcd --unsafe-no-fsync --initial-cluster default={peer_url} "
            f"--listen-client-urls {etcd_url} --advertise-client-urls {etcd_url} "
            f"--listen-peer-urls {peer_url} --initial-advertise-peer-urls {peer_url}"
        )
        apiserver_arguments = (
            f"--etcd-servers {etcd_url} --secure-port {url.rpartition(':')[2]} "
            "--bind-address 127.0.0.1 --advertise-address 127.0.0.1 "
            "--endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 "
            "--cert-dir certs --token-auth-file tokens.csv --client-ca-file ca.pem "
            f"--service-account-issuer {url} --service-account-key-file signing.key "
            "--service-account-signing-key-file signing.key "
            "--disable-admission-plugins ServiceAccount"
        )
        with (
            requirements.run_in_background(
                [etcd, *etcd_arguments.split()], directory / "etcd.log", **options
            ),
            requirements.run_in_background(
                [apiserver, *apiserver_arguments.split()], directory / "apiserver.log", **options
            ),
        ):
            requirements.wait_until(
                lambda: _is_ready(cluster), "kube-apiserver", timeout_seconds=120
            )
            yield cluster


def build_kubeconfig(cluster_fields, user_fields, **context_fields):
    """Return the text of a kubeconfig whose current context, `test`, has these fields."""
    context = {"cluster": "local", "user": "tester", **context_fields}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{"name": "test", "context": context}],
        "clusters": [{"name": "local", "cluster": cluster_fields}],
        "users": [{"name": "tester", "user": user_fields}],
    }
    return json.dumps(kubeconfig)


@contextmanager
def run_deployment_controller(cluster):
    """Run the real controller that records a deployment's revisions as ReplicaSets."""
    program = requirements.find_program("kube-controller-manager")
    arguments = "--kubeconfig config --controllers deployment --secure-port 0 --leader-elect=false"
    cluster_fields = {"server": cluster.url, "certificate-authority": str(cluster.ca_file)}
    with tempfile.TemporaryDirectory() as directory:
        kubeconfig = build_kubeconfig(cluster_fields, {"token": cluster.token})
        Path(directory, "config").write_text(kubeconfig)
        with requirements.run_in_background(
            [program, *arguments.split()], Path(directory, "controller.log"), cwd=directory, env={}
        ):
            yield


def _is_ready(cluster):
    try:
        tls_context = ssl.create_default_context(cafile=cluster.ca_file)
    except OSError:  # the server has not written its certificate yet
        return False
    headers = {"Authorization": f"Bearer {cluster.token}"}
    return requirements.is_healthy(f"{cluster.url}/readyz", verify=tls_context, headers=headers)
