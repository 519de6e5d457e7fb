"""Passes each request to a plugin inside the makers' dsh, which it starts on first use.

The host role runs in the stock `web` profile. All else runs in an empty profile, which starts much
sooner. Each dsh has a scratch home and sees none of our environment.
"""

import contextlib
import json
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

HERE = Path(__file__).resolve().parent
output_lock = threading.Lock()


def relay_replies(channel: socket.socket) -> None:
    with contextlib.suppress(OSError), channel.makefile("rb") as lines:
        for line in lines:
            with output_lock:
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def prepare_profile(plugin: str, home: Path) -> list[str]:
    """Returns the arguments for dsh. Only a plugin inside its profile can import its packages."""
    name = "web" if plugin == "host.mjs" else "empty"
    profile = home / "profiles" / name
    profile.mkdir(parents=True)
    for module in HERE.glob("*.mjs"):
        shutil.copy(module, profile)
    patch = home / "patch.json"
    patch.write_text(json.dumps([{"insert": [{"id": "wireproof", "name": str(profile / plugin)}]}]))
    arguments = ["--profile", name, "--patch", str(patch)]
    if name == "web":
        return [*arguments, "--no-open", "--host", "127.0.0.1", "--port", "0"]
    (profile / "package.json").write_text(json.dumps({"dsh": {"profile": {"bundles": []}}}))
    return arguments


def make_scratch_home(cleanup: contextlib.ExitStack) -> str:
    """Another session removes it once our end of a pipe closes, even after a SIGKILL."""
    home = tempfile.mkdtemp(prefix="wireproof-dsh-")
    remove = ["sh", "-c", 'read -r _; rm -rf "$0"', home]
    cleanup.enter_context(
        subprocess.Popen(
            remove, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        )
    )
    return home


def start_dsh(plugin: str, cleanup: contextlib.ExitStack) -> socket.socket:
    home = make_scratch_home(cleanup)
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [HERE / ".venv/bin/dsh", *prepare_profile(plugin, Path(home))],
            cwd=home,
            env={"DSH_HOME": home, "HOME": home, "TMPDIR": home, "DSH_TELEMETRY_DISABLED": "1"},
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,  # It prints its login token there.
        )
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    threading.Thread(target=relay_replies, args=(ours,), daemon=True).start()
    return ours


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("dsh has stopped"))
    channels: dict[str, socket.socket] = {}
    with contextlib.ExitStack() as cleanup:
        try:
            for line in sys.stdin.buffer:
                request = json.loads(line)
                is_host = request["op"].startswith("mux-host.") and "hex" not in request
                plugin = "host.mjs" if is_host else "library.mjs"
                if plugin not in channels:
                    channels[plugin] = start_dsh(plugin, cleanup)
                channels[plugin].sendall(line)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Nothing may interrupt the clean-up.


if __name__ == "__main__":
    main()
