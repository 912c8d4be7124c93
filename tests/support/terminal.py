"""A pseudo-terminal for tests of interactive prompts."""

import os
import select


class Terminal:
    """`device` is the file descriptor for the child process."""

    def __init__(self):
        self._controller, self.device = os.openpty()
        self._output = b""

    def send_input(self, text):
        os.write(self._controller, text.encode())

    def read_until(self, text):
        """Wait until the output contains `text`, and return all output so far."""
        while text.encode() not in self._output:
            assert select.select([self._controller], [], [], 60)[0], self._output
            self._output += os.read(self._controller, 65536)
        return self._output.decode()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        os.close(self._controller)
        os.close(self.device)
