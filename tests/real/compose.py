"""docker-compose.yml, read as commands that this machine can run without containers."""

import graphlib
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.real import programs

ROOT = Path(__file__).parents[2]
FILE = ROOT / "docker-compose.yml"
KEYCLOAK_HOME = Path("/opt/keycloak")
MINIO_SERVER = "minio-server=2025.01.20.14.49.07"
MINIO_CLIENT = "minio-client=2025.08.13.08.35.41"


@dataclass
class Program:
    name: str
    command: list[str]
    env: dict[str, str]
    health: list[str] | None  # None for a program that does its job and exits.


def services():
    """The services that a plain `docker compose up` starts, each after those it depends on."""
    found = yaml.safe_load(FILE.read_text(encoding="utf-8"))["services"]
    plain = {name: service for name, service in found.items() if "profiles" not in service}
    needs = {name: service.get("depends_on", {}) for name, service in plain.items()}
    return {name: plain[name] for name in graphlib.TopologicalSorter(needs).static_order()}


def published_ports():
    ports = [port for service in services().values() for port in service.get("ports", [])]
    return [int(port.split(":")[1]) for port in ports]


def program(name, service, folder):
    """A service's own command, environment and health check, with its volumes under `folder`."""
    entrypoint, mounts = [], _mounts(service, folder)
    if name == "keycloak":
        entrypoint = [_keycloak(service["image"].rpartition(":")[2], mounts)]
    elif name == "minio":
        entrypoint = [programs.conda_program(MINIO_SERVER, "minio")]
    command = service.get("entrypoint", entrypoint) + service.get("command", [])
    test = service.get("healthcheck", {}).get("test")
    env = {key: _here(value, mounts) for key, value in service.get("environment", {}).items()}
    return Program(
        name,
        [_here(word, mounts) for word in command],
        _bare_env(folder) | env,
        test and [_here(word, mounts) for word in test[1:]],
    )


def _mounts(service, folder):
    """Each path in the container, and the folder that stands for it here."""
    mounts = {}
    for volume in service.get("volumes", []):
        source, target, *_ = volume.split(":")
        if source.startswith("."):
            mounts[target] = ROOT / source
        else:
            mounts[target] = folder / source
            mounts[target].mkdir(exist_ok=True)
    return mounts


def _here(word, mounts):
    """A word of the compose file as it must read outside a container."""
    if not isinstance(word, str):
        return str(word)
    if word == "python":
        return sys.executable
    # A container listens everywhere and Docker publishes that on loopback alone.
    word = word.replace("0.0.0.0", "127.0.0.1").replace("$$", "$")
    return re.sub(r"(?:^|(?<==))/\w+", lambda top: str(mounts.get(top[0], top[0])), word)


def _keycloak(version, mounts):
    """Keycloak as in a new container: no data but what is mounted into its home."""
    home = programs.maven_archive(f"org.keycloak:keycloak-quarkus-dist:{version}:tar.gz")
    shutil.rmtree(home / "data", ignore_errors=True)
    for target, source in mounts.items():
        if Path(target).is_relative_to(KEYCLOAK_HOME):
            shutil.copytree(source, home / Path(target).relative_to(KEYCLOAK_HOME))
    return home / "bin" / "kc.sh"


def _bare_env(folder):
    """As in a container, none of the user's settings: only a way to find the programs."""
    mc = programs.conda_program(MINIO_CLIENT, "mc")
    env = {"HOME": str(folder), "PATH": f"{mc.parent}{os.pathsep}{os.environ['PATH']}"}
    return env | {name: os.environ[name] for name in ["JAVA_HOME"] if name in os.environ}
