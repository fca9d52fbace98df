"""An OpenID Connect provider on loopback, for timing a sign-in."""

import contextlib
import http.client
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from server import free_address, wait_for


@contextlib.contextmanager
def running():
    """Gives the settings of a server that uses it."""
    address = free_address()
    command = [
        Path(sys.executable).with_name("oidc-provider-mock"),
        "--port",
        address.split(":")[1],
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(process, address, "/.well-known/openid-configuration")
            yield {
                "CATCHMENT_OIDC_ISSUER": f"http://{address}",
                "CATCHMENT_OIDC_CLIENT_ID": "catchment",
                "CATCHMENT_OIDC_CLIENT_SECRET": "client secret",
                "CATCHMENT_OIDC_PUBLIC_URL": "http://localhost",
                "CATCHMENT_OIDC_ROLE": "viewer=*",
            }
        finally:
            process.kill()


def approve(url, user):
    """Signs in, and gives the URL that a browser would be sent back to."""
    _, address, path, query, _ = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", f"{path}?{query}", f"sub={user}", form)
        return connection.getresponse().headers["Location"]
