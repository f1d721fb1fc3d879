"""A cell's chain may be longer than our OpenSSL's default limit of 256 KiB."""

import pytest

from harness.plans import measured, received

LONG = 'algorithms = "Ed25519"\npadding = "300 kB"\n'


def test_the_probe_takes_a_long_chain_from_each_server(namespaces, stock_prefix, monkeypatch):
    monkeypatch.setenv("CROSSTLS_NGINX", f"{stock_prefix}/bin/nginx")
    results = measured(f'{LONG}server = ["probe", "nginx", "s_server"]')
    assert [received(result) > 300_000 for result in results] == [True] * 3


@pytest.mark.slow
def test_s_time_takes_a_long_chain(namespaces):
    (result,) = measured(f'{LONG}probe = "s_time"')
    assert result.batches[0].handshakes > 0


def test_nginx_on_our_openssl_takes_a_long_chain_from_a_client(
    namespaces, stock_prefix, build_dir, tmp_path, monkeypatch
):
    libraries = " ".join(
        str(build_dir / f"openssl/lib/lib{name}.so.3") for name in ("crypto", "ssl")
    )
    nginx = tmp_path / "nginx"
    nginx.write_text(f'#!/bin/sh\nLD_PRELOAD="{libraries}" exec "{stock_prefix}/bin/nginx" "$@"\n')
    nginx.chmod(0o755)
    monkeypatch.setenv("CROSSTLS_NGINX", str(nginx))
    scheme = 'schemes.wide = { public_key = "300 kB", signature = 64, sign = 0, verify = 0 }'
    (result,) = measured(f'algorithms = "wide"\nserver = "nginx"\nmutual = true\n{scheme}')
    assert result.batches[0].bytes_sent[0] > 600_000
