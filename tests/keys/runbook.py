"""The runbook of docs/keys.md as one script, with checks of what it leaves."""

from docs import pages

VERDICT = "the runbook holds"
_BEFORE = """
export ROOT_PASS='a long passphrase' XDG_STATE_HOME=$HOME/first-machine
mkdir first-machine second-machine
cd first-machine
seq 100000 >firmware.bin
"""
_ARRIVAL = "mv transfer/root.key* root"
_TRAVEL = """
test -z "$(ls -A root)"
test "$(grep -cw signed root-1.log)" = 3
mv ./* ../second-machine
cd ../second-machine
export XDG_STATE_HOME=$HOME/second-machine
"""
_AFTER = f"""
cat root.crl issuing.crl >crls
chain='-CAfile root.pem -untrusted issuing.pem -crl_check_all -CRLfile crls'
openssl verify $chain firmware.pem
openssl verify $chain server.pem 2>&1 | grep 'certificate revoked'
test "$(cross-keys remaining root/root-2.key --pass env:ROOT_PASS)" = $((32768 - 4096 - 2))
test "$(echo root/*.key spare/* vault/*.key)" = 'root/root-2.key spare/* vault/root-2-backup.key'
echo {VERDICT}
"""


def script():
    blocks = [block.text for block in pages.blocks("keys.md") if block.mark == "tested by"]
    (arrival,) = (place for place, block in enumerate(blocks) if _ARRIVAL in block)
    return "\n".join([_BEFORE, *blocks[:arrival], _TRAVEL, *blocks[arrival:], _AFTER])
