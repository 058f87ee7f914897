import contextlib
import resource
import signal
import sqlite3
import subprocess
import sys
import time

import numpy as np
import pytest

from postman_robot.coordination.ledger import Ledger
from postman_robot.coordination.mail import Mail
from postman_robot.site import InputError, load_site

WORKER = """
import sys
from pathlib import Path
from postman_robot.coordination.ledger import Ledger
ledger = Ledger(Path(sys.argv[1]))
while True:
    ledger.add("office1", 3, 1.0)
    print(flush=True)
    ledger.collect("office1", 2.0, 10**9)
    ledger.post(3.0)
"""


def test_kill_9_at_any_moment_loses_no_acknowledged_letter(tmp_path):
    path, acknowledged, site = tmp_path / "mail.sqlite", 0, load_site()
    for kills, delay in enumerate(np.random.default_rng(0).uniform(0, 0.03, 8), 1):
        with subprocess.Popen(
            [sys.executable, "-c", WORKER, path], stdout=subprocess.PIPE
        ) as child:
            child.stdout.readline()
            time.sleep(delay)
            child.kill()
            acknowledged += 3 * (1 + len(child.stdout.readlines()))
        mail = Mail(site, Ledger(path))
        assert acknowledged <= mail.arrived <= acknowledged + 3 * kills
        assert mail.arrived - mail.delivered <= 3 * kills


def test_a_restart_finds_every_letter_where_it_was(tmp_path):
    site, path = load_site(), tmp_path / "mail.sqlite"
    ledger = Ledger(path)
    for office, letters in (("office1", 2), ("office2", 3), ("office3", 4)):
        ledger.add(office, letters, 5.0)
    mail = Mail(site, ledger)
    ledger.add("office1", 1, 6.0)  # not yet seen, so not picked up
    moved = [mail.hand_over(place, 10.0) for place in (0, site.mailbox, site.mailbox, 1)]
    assert moved == [2, 2, 0, 3]
    again = Mail(site, Ledger(path))
    assert (again.waiting.tolist(), again.carried, again.delivered) == ([1, 0, 4, 0, 0], 3, 2)
    assert again.oldest_wait_s(16.0).tolist() == [10, 0, 11, 0, 0]


def test_letters_of_a_removed_office_are_not_dropped():
    ledger = Ledger()
    ledger.add("attic'; --", 1, 0.0)
    with pytest.raises(InputError, match="letters wait at 'attic'; --'"):
        Mail(load_site(), ledger)


def test_foreign_damaged_and_newer_files_are_left_alone(tmp_path):
    (tmp_path / "damaged").write_bytes(b"not a database" * 100)
    Ledger(tmp_path / "newer").close()
    for name, statement in (
        ("newer", "PRAGMA user_version = 9"),
        ("foreign", "CREATE TABLE t (x)"),
    ):
        with contextlib.closing(sqlite3.connect(tmp_path / name)) as db:
            db.execute(statement)
    for name, cause in (
        ("damaged", "cannot be used"),
        ("newer", "newer"),
        ("foreign", "not a mail"),
    ):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            Ledger(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_full_disk_is_named_and_keeps_what_was_entered(tmp_path):
    ledger, entered = Ledger(tmp_path / "mail.sqlite"), 0
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
    try:
        with pytest.raises(InputError, match=r"mail\.sqlite: the mail ledger cannot be used"):
            while entered < 1000:
                ledger.add("x" * 900, 1, 0.0)
                entered += 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert len(Ledger(tmp_path / "mail.sqlite").bundles()) == entered > 0
