"""Random lives of a key, through cross-keys: one user, one machine, no TPM.

Run as `histories.py BUILD FIRST_SEED END_SEED [FLAW]` in an empty folder on a small file system of
its own, which it fills at times. Prints what happened as JSON, and what went wrong.

A FLAW takes a guard away, to show that the checks can fail: `forgetful` loses the logs with each
restore, and `reckless` deletes copies with --moved.
"""

import collections
import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

CAPACITY, STEPS, PAGE = 32, 14, os.sysconf("SC_PAGE_SIZE")
PLACES = [Path(name) for name in "abcd"]


class History:
    def __init__(self, build, seed, flaw, tally):
        self.build, self.flaw, self.tally = build, flaw, tally
        self.chance = random.Random(seed)
        self.told, self.signed, self.backups = [], [], []
        self.killed_signatures = self.names = 0
        # For each share's file name, the folders that the user takes for the key and no copy.
        self.real = {}

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    @contextlib.contextmanager
    def full_disk(self):
        """Leaves room for none, some or all of what a command writes."""
        room = os.statvfs(".").f_bavail - self.chance.choice([0, 0, 0, 1, 2, 3, 4])
        with Path("filling").open("wb") as filling:
            os.posix_fallocate(filling.fileno(), 0, room * PAGE)
        yield
        Path("filling").unlink()

    def run(self, *arguments, mishap=None):
        """Whether it succeeded, and its output."""
        environment = dict(os.environ)
        if mishap == "kill at a step":  # of whichever process takes it
            environment |= {
                "LD_PRELOAD": f"{self.build}/bin/state-faults.so",
                "FAULT": "kill",
                "FAULT_AT": str(self.chance.randint(1, 30 if arguments[0] == "split" else 11)),
                "FAULT_IMAGES": "off",
            }
        command = [f"{self.build}/bin/cross-keys", *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with (
            self.full_disk() if mishap == "full disk" else contextlib.nullcontext(),
            subprocess.Popen(command, env=environment, process_group=0, **pipes) as process,
        ):
            if mishap == "kill at a time":
                time.sleep(self.chance.uniform(0, 0.012))
                os.killpg(process.pid, signal.SIGKILL)
            output, errors = process.communicate(timeout=60)
        self.told.append(f"{command[1:]} ({mishap}): {process.returncode} {errors.decode()}")
        self.was_killed = process.returncode == -signal.SIGKILL or b"fault in" in errors
        outcome = "killed" if self.was_killed else "refused" if process.returncode else "done"
        outcome = "no space" if b"No space left" in errors and outcome == "refused" else outcome
        self.tally[f"{arguments[0]} {outcome}"] += 1
        assert process.returncode in (0, 1, 2) or self.was_killed, "a crash"
        return process.returncode == 0, output

    def mishap(self):
        return self.chance.choice([None] * 5 + ["kill at a step", "kill at a time", "full disk"])

    def folders(self):
        return sorted(path for path in Path().iterdir() if path.is_dir() and path.name[0] != ".")

    def keys(self):
        return [key for folder in self.folders() for key in sorted(folder.glob("*.key"))]

    def is_real(self, key):
        return key.parent in self.real[key.name]

    def some_key(self):
        keys = self.keys()
        return self.chance.choice(keys + [key for key in keys if self.is_real(key)])

    def vacant(self):
        """Often a place that a key has had before."""
        free = [place for place in PLACES if not place.exists()]
        return self.chance.choice(free) if free else Path(self.name("folder"))

    def adopt(self, key, succeeded):
        """A copy that the user manages, and is let to, is the key from then on."""
        if succeeded:
            self.real[key.name] = {key.parent}
        elif self.was_killed:
            self.real[key.name].add(key.parent)

    def sign(self, key=None):
        mishap = None if key else self.mishap()
        message, signature = Path("message"), Path("signature")
        message.write_text(self.name("message"))
        signature.unlink(missing_ok=True)
        succeeded, _ = self.run(
            "sign", key or self.some_key(), message, "--out", signature, mishap=mishap
        )
        self.killed_signatures += self.was_killed and not signature.exists()
        assert signature.exists() or not succeeded, "no signature"
        if signature.exists():
            index = int.from_bytes(signature.read_bytes()[4:8], "big")
            assert index not in self.signed, f"index {index} is repeated"
            self.signed.append(index)
        return succeeded

    def split(self):
        key = self.some_key()
        share = self.chance.choice(self.folders()) / f"{self.name('share')}.key"
        count = self.chance.choice([1, 3, 8, "all"])
        succeeded, _ = self.run("split", key, share, "--signatures", count, mishap=self.mishap())
        self.adopt(key, succeeded)
        assert self.was_killed or share.exists() == succeeded, "a failed split left a key"
        if share.exists():
            self.real[share.name] = {share.parent}

    def relocate(self):
        key, told = self.some_key(), ["--moved"] * (self.chance.random() < 0.3)
        self.adopt(key, self.run("relocate", key, *told, mishap=self.mishap())[0])

    def copy(self):
        source, target = self.chance.choice(self.folders()), self.vacant()
        self.told.append(f"copy {source} {target}")
        shutil.copytree(source, target)

    def move(self, source=None):
        source, target = source or self.chance.choice(self.folders()), self.vacant()
        self.told.append(f"move {source} {target}")
        source.rename(target)
        for folders in self.real.values():
            if source in folders:
                folders.symmetric_difference_update({source, target})

    def back_up(self, folder=None):
        folder = folder or self.chance.choice(self.folders())
        self.told.append(f"back up {folder}")
        self.backups.append((folder, {file: file.read_bytes() for file in folder.iterdir()}))

    def restore(self):
        """Over what is there, or after moving that aside."""
        number = self.chance.randrange(len(self.backups))
        folder, files = self.backups[number]
        if folder.exists() and self.chance.random() < 0.5:
            self.move(folder)
        self.told.append(f"restore backup {number} in {folder}")
        folder.mkdir(exist_ok=True)
        for file, content in files.items():
            file.write_bytes(content)
        if self.flaw == "forgetful":
            shutil.rmtree(".logs", ignore_errors=True)

    def delete_a_copy(self):
        if not (copies := [key for key in self.keys() if not self.is_real(key)]):
            return
        key = self.chance.choice(copies)
        told = ["--moved"] * (self.flaw == "reckless")
        self.run("delete", key, "--yes", *told, mishap=self.mishap())
        if key.exists() and self.chance.random() < 0.5:
            self.run("delete", key, "--yes", "--keep-state")
        if not any(key.parent in folders for folders in self.real.values()):
            self.told.append(f"remove {key.parent}")
            shutil.rmtree(key.parent)

    def gather(self):
        """Takes each share's own files to a new folder, and clears all else away."""
        folders, last = self.folders(), Path("last")
        last.mkdir()
        for name, places in self.real.items():
            for file in (name, f"{name}.state"):
                assert (min(places) / file).exists(), f"{min(places) / file} is lost"
                (min(places) / file).rename(last / file)
        for folder in folders:
            shutil.rmtree(folder)
        for key in self.keys():
            assert self.run("relocate", key)[0], f"{key} is lost"

    def check_that_nothing_is_lost(self):
        self.gather()
        left = []
        for key in json.loads(self.run("list", "last", "--json")[1]):
            if key["remaining"]:
                left += range(key["next_index"], key["next_index"] + key["remaining"])
                assert self.sign(key["key"]), f"{key['key']} is lost"
                left.remove(self.signed[-1])
        known = left + self.signed
        assert len(set(known)) == len(known), "an index would be repeated"
        assert CAPACITY - len(known) <= self.killed_signatures, "indexes are lost"

    def live(self):
        PLACES[0].mkdir()
        assert self.run("generate", "a/root.key", "--parameters", "H5/W2")[0]
        self.real["root.key"] = {PLACES[0]}
        self.back_up()
        steps = [self.sign] * 4 + [self.split, self.relocate, self.restore, self.delete_a_copy] * 2
        steps += [self.copy, self.move, self.back_up]
        for _ in range(STEPS):
            self.chance.choice(steps)()
        self.check_that_nothing_is_lost()


def main(build, first, end, flaw=None):
    tally, faults, top = collections.Counter(), {}, Path.cwd()
    os.environ["XDG_STATE_HOME"] = str(top / "world/.logs")
    for seed in range(int(first), int(end)):
        (top / "world").mkdir()
        history = History(build, seed, flaw, tally)
        try:
            with contextlib.chdir(top / "world"):
                history.live()
        except AssertionError as error:
            faults[seed] = [str(error), *history.told]
        shutil.rmtree(top / "world")
    print(json.dumps({"tally": tally, "faults": faults}))


if __name__ == "__main__":
    main(*sys.argv[1:])
