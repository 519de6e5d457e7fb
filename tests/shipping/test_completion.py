"""Shell completion, in the shells themselves."""

import shlex
import shutil
import subprocess

import pytest

BASH = """COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
_wireproof; printf '%s\\n' "${{COMPREPLY[@]}}"
"""


@pytest.mark.parametrize("shell", ["bash", "fish"])
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", ["explain"]),
        ("init ty", ["typescript"]),
        ("run pi/cbor --jun", ["--junit"]),
        ("list --jun", []),
        ("run -- ./adapter --jun", []),
    ],
)
def test_completion(cli, tmp_path, shell, typed, offered):
    if shutil.which(shell) is None:
        pytest.skip(f"{shell} is not installed")
    line = f"wireproof {typed}"
    ask = BASH.format(words=line) if shell == "bash" else f"complete -C {shlex.quote(line)}"
    script = cli("completion", shell).stdout + ask
    assert (
        subprocess.check_output([shell, "-c", script], cwd=tmp_path, text=True).split() == offered
    )


@pytest.mark.skipif(shutil.which("zsh") is None, reason="zsh is not installed")
def test_zsh_takes_the_script(cli):
    script = "autoload compinit; compinit -uD\n" + cli("completion", "zsh").stdout
    output = subprocess.check_output(["zsh", "-fc", script + "print $_comps[wireproof]"], text=True)
    assert "-F _wireproof" in output
