"""A PostgreSQL server with a password. It refuses to run as root, so root runs it as `nobody`."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from deploy.local.processes import HOST, PROGRAMS, Process, free_port, run

USER = "earmark"
# The server's own time zones lie where it was installed, which `nobody` may not reach. This one is built in.
ENVIRONMENT = {"TZ": "GMT", "LC_ALL": "C"}


class PostgreSql:
    def __init__(self, folder: Path, log: Path, password: str) -> None:
        self._folder = folder
        self._port = free_port()
        self._password = password
        self._as_owner: dict[str, Any] = {"cwd": "/"}
        programs = PROGRAMS / "postgresql"
        if os.geteuid() == 0:
            programs = self._hand_to_nobody(programs)
        folder.mkdir(exist_ok=True)
        data = folder.resolve() / "data"
        if not data.exists():
            self._initialise(programs, data)
        listen = ["-h", HOST, "-p", self._port, "-c", "unix_socket_directories="]
        command = [programs / "bin/postgres", "-D", data, *listen, "-c", "max_connections=300", "-c", "jit=off"]
        self.process = Process(command, log, self._answers, ENVIRONMENT, signal.SIGINT, **self._as_owner)

    def database(self, name: str) -> str:
        """The URL of the database with this name, which is made if need be."""
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
                connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return self._url(name)

    def discard(self) -> None:
        shutil.rmtree(self._folder.resolve())

    def _url(self, name: str) -> str:
        return f"postgresql://{USER}:{self._password}@{HOST}:{self._port}/{name}"

    def _answers(self) -> bool:
        try:
            psycopg.connect(self._url("postgres"), connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    def _hand_to_nobody(self, programs: Path) -> Path:
        """The cluster's folder is private, so the data goes outside it, with the programs if they are private too."""
        nobody = pwd.getpwnam("nobody")
        self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        if not self._folder.exists():
            self._folder.unlink(missing_ok=True)
            self._folder.symlink_to(tempfile.mkdtemp(prefix="earmark-postgresql-", dir="/var/tmp"))
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
        if subprocess.run(["/bin/sh", "-c", 'test -x "$0"', programs / "bin/postgres"], **self._as_owner).returncode:
            copy = self._folder.resolve() / "programs"
            return copy if copy.exists() else Path(shutil.copytree(programs, copy, symlinks=True))
        return programs

    def _initialise(self, programs: Path, data: Path) -> None:
        password_file = data.with_name("password")
        password_file.write_text(self._password)
        password_file.chmod(0o644)  # Its folder is private.
        # A language's collation, as hosted databases have, so that what depends on byte order shows up here.
        locale = ["--encoding=UTF8", "--locale-provider=icu", "--icu-locale=en-US"]
        access = ["--username", USER, "--auth=scram-sha-256", "--pwfile", password_file]
        command = [programs / "bin/initdb", "--no-sync", *locale, *access, data]
        run(command, env=os.environ | ENVIRONMENT, **self._as_owner)
        password_file.unlink()
