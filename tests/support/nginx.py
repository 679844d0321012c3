"""A real nginx with TLS, configured as the manual says."""

import shutil
import subprocess
from contextlib import contextmanager

from rig.process import ROOT, free_port, stop, wait_until_listening


@contextmanager
def tls_proxy(folder, upstream_port):
    """Yields its address and its certificate."""
    port, certificate, log = free_port(), folder / "cert.pem", folder / "nginx.log"
    self_signed = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    name = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        ["openssl", *self_signed.split(), *name], cwd=folder, check=True, capture_output=True
    )
    site = (ROOT / "docs" / "nginx.conf").read_text().replace("/etc/ssl/mcp", str(folder))
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
        ":8765", f":{upstream_port}"
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{site} }}"
    )
    binary = shutil.which("nginx") or "/usr/sbin/nginx"
    log.touch()
    process = subprocess.Popen([binary, "-c", folder / "nginx.conf", "-e", log])
    try:
        wait_until_listening(process, port, log)
        yield f"https://127.0.0.1:{port}", certificate
    finally:
        stop(process)
