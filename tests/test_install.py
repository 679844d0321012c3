"""`cargo install`, from a packaged crate or a git address, gives a binary that works alone."""

import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from rig.process import ROOT
from support.app import sign_in

# A fixed place, so that cargo compiles only what has changed since the last run.
SOURCES = ROOT / ".dev" / "install"


def run(*command, cwd=ROOT):
    # Shares the compiled dependencies, and leaves the binary under test alone.
    shared = {"CARGO_BUILD_BUILD_DIR": str(ROOT / "target")}
    # The same files then give the same commit.
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
    env = os.environ | shared | dates | {"CARGO_TARGET_DIR": str(SOURCES / "target")}
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def packaged(folder):
    run("cargo", "package", "--locked", "--no-verify", "--allow-dirty")
    [crate] = (SOURCES / "target" / "package").glob("*.crate")
    with tarfile.open(crate) as archive:
        archive.extractall(folder, filter="data")
    crate.unlink()
    # The archive gives all files the same old time, by which cargo would miss every change.
    [package] = folder.iterdir()
    for path in package.rglob("*"):
        original = ROOT / path.relative_to(package)
        if original.exists():
            shutil.copystat(original, path)
    return ["--path", package]


def in_git(folder):
    unused = {".git", ".dev", "target", "dev", "docs", "tests"}
    shutil.copytree(ROOT, folder, ignore=lambda parent, _: unused if Path(parent) == ROOT else ())
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for command in (("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "All")):
        run("git", *command, cwd=folder)
    forget_outdated_messages()
    return ["--git", folder.as_uri()]


def forget_outdated_messages():
    """Cargo takes a checkout never to change, and would not run the build script again."""
    newest = max(path.stat().st_mtime for path in (ROOT / "messages").rglob("*.ftl"))
    for gathered in (ROOT / "target/debug/build").glob("pretix-mcp-*/out/en.ftl"):
        if gathered.stat().st_mtime < newest:
            record = ROOT / "target/debug/.fingerprint" / gathered.parents[1].name
            shutil.rmtree(record, ignore_errors=True)


# Cargo gives all copies of the crate one place, and so rebuilds each, unless their profiles differ.
CODEGEN_UNITS = {packaged: 64, in_git: 65}


@pytest.mark.parametrize("source", [packaged, in_git])
def test_an_installed_binary_does_the_main_job(unstarted, live, page, source):
    app, folder = unstarted, SOURCES / source.__name__
    shutil.rmtree(folder, ignore_errors=True)
    profile = f"--config=profile.dev.package.pretix-mcp.codegen-units={CODEGEN_UNITS[source]}"
    run("cargo", "install", "--locked", "--debug", profile, "--root", app.folder, *source(folder))
    shutil.rmtree(folder)
    app.start(app.folder / "bin" / "pretix-mcp")
    code = live.add_order()
    proposal = app.call("refund_order", event="live", code=code, amount=5)
    app.add_operator()
    sign_in(page, proposal["approval_url"])
    page.get_by_role("button", name="Approve", exact=True).click()
    page.get_by_role("button", name="Take back").wait_for()
    app.execute(proposal["pending_action_id"])
    assert [refund["amount"] for refund in live.order(code)["refunds"]] == ["5.00"]
