"""A real nginx on loopback, which gives HTTPS to another server as the manual says."""

import trustme

from tests.services.processes import Server, free_port, program

_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate site.pem;
        ssl_certificate_key site.pem;
        location / {{
            proxy_pass {behind};
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-Proto $scheme;
        }}
    }}
}}
"""


class Nginx(Server):
    def __init__(self, folder, name, behind):
        folder.mkdir()
        port = free_port()
        trustme.CA().issue_cert(name).private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
        (folder / "nginx.conf").write_text(_CONFIGURATION.format(port=port, behind=behind))
        super().__init__(
            [program("nginx", "/usr/sbin"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder
        )
        self.await_port(port)
        self.url = f"https://{name}:{port}"
