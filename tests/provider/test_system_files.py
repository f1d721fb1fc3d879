"""Including cross.cnf or prefer.cnf at the end of a system's openssl.cnf takes nothing away."""

import re

import pytest

START = "openssl_conf = openssl_init\nconfig_diagnostics = 1\n[openssl_init]\n"
FILES = ["cross.cnf", "prefer.cnf"]
# Each with the providers that it has without us.
SYSTEMS = {
    "empty": ("", {"default"}),
    "as OpenSSL ships it": (
        f"{START}providers = provider_sect\n"
        "[provider_sect]\ndefault = default_sect\n[default_sect]",
        {"default"},
    ),
    "no list": (f"{START}[other]", {"default"}),
    "other names": (
        f"{START}providers = list\n[list]\ndefault = on\nlegacy = on\n[on]\nactivate = 1",
        {"default", "legacy"},
    ),
    "no default provider": (
        f"{START}providers = provider_sect\n[provider_sect]\ndefault = default_sect\n"
        "base = base_sect\n[default_sect]\n[base_sect]\nactivate = 1",
        {"base"},
    ),
    "no default provider, and other names": (
        f"{START}providers = list\n[list]\nbase = on\n[on]\nactivate = 1",
        {"base"},
    ),
}


@pytest.fixture
def system(plain, repo, tmp_path):
    """Gives the system whose file has this text, and then includes those files."""
    values = {
        "modules_dir": plain.environment["OPENSSL_MODULES"],
        "CMAKE_INSTALL_FULL_DATADIR": ".",
    }
    (tmp_path / "crosstls").mkdir()
    for name in *FILES, "default-provider.cnf":
        text = (repo / f"provider/packaging/{name}.in").read_text()
        (tmp_path / "crosstls" / name).write_text(re.sub(r"@(\w+)@", lambda m: values[m[1]], text))

    def system(text, *included):
        lines = [text, *(f".include crosstls/{name}" for name in included), ""]
        (tmp_path / "system.cnf").write_text("\n".join(lines))
        return plain.changed(OPENSSL_CONF="system.cnf")

    return system


def active(setup):
    done = setup.attempt("list -providers")
    assert (done.returncode, done.stderr) == (0, "")
    return set(re.findall(r"^  (\w+)$", done.stdout, re.MULTILINE))


def ours_has_slh_dsa(setup):
    # Only our provider says this.
    said = setup.attempt("genpkey -algorithm SLH-DSA-SHAKE-128f -pkeyopt hexseed:00").stderr
    return "SLH-DSA-SHAKE-128f: " in said


@pytest.mark.parametrize("included", [FILES[:1], FILES[1:], [*FILES, *FILES]], ids=" ".join)
@pytest.mark.parametrize("kind", SYSTEMS)
def test_it_adds_one_provider(system, base, built, kind, included):
    text, providers = SYSTEMS[kind]
    if base is not built:  # whose legacy provider is a module elsewhere
        text, providers = (
            text.replace("legacy =", "base ="),
            {name.replace("legacy", "base") for name in providers},
        )
    assert active(system(text)) == providers
    assert active(system(text, *included)) == {*providers, "cross"}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("section", ["algorithm_sect", "evp_properties"])
@pytest.mark.parametrize("rule", ["default_properties = fips=yes", "fips_mode = yes"])
def test_the_property_query_stays(system, name, section, rule):
    setup = system(f"{START}alg_section = {section}\n[{section}]\n{rule}", name)
    assert "cross" in active(setup)
    assert "unsupported" in setup.refuses("dgst -md5 system.cnf")


@pytest.mark.parametrize("name", FILES)
def test_the_tls_policy_stays(system, name):
    policy = "ssl_conf = ssl\n[ssl]\nsystem_default = policy\n[policy]\nCipherString = AES256-SHA"
    assert system(START + policy, name)("ciphers -s -tls1_2").strip() == "AES256-SHA"


def test_only_prefer_cnf_prefers(system):
    for text in "", SYSTEMS["as OpenSSL ships it"][0]:
        assert not ours_has_slh_dsa(system(text, "cross.cnf"))
        assert ours_has_slh_dsa(system(text, "prefer.cnf"))


@pytest.mark.parametrize("name", FILES)
def test_each_serves_alone(system, name):
    assert active(system("").changed(OPENSSL_CONF=f"crosstls/{name}")) == {"default", "cross"}


def test_a_first_section_of_another_name_is_reported(system):
    text = (
        "openssl_conf = mine\n[mine]\nalg_section = query\n[query]\ndefault_properties = fips=yes"
    )
    said = system(text, "cross.cnf").attempt("list -providers").stderr
    assert "`alg_section` in [mine] is not in force" in said
