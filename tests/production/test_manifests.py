"""The deployment files, as Compose and the schemas of Kubernetes read them. Nothing is deployed."""

import copy
from pathlib import Path

import pytest
import yaml

from workshop import course

DEPLOY = course.find("10").folder / "deploy"
DEPLOYMENT, SERVICE = yaml.safe_load_all((DEPLOY / "kubernetes.yml").read_bytes())
POD = DEPLOYMENT["spec"]["template"]
(CONTAINER,) = POD["spec"]["containers"]
REPLICA = yaml.safe_load((DEPLOY / "compose.yml").read_bytes())["services"]["replica-a"]
KUBERNETES = "1.35"


@pytest.mark.real
@pytest.mark.parametrize("manifest", [DEPLOYMENT, SERVICE], ids=lambda manifest: manifest["kind"])
def test_a_manifest_fits_its_schema_and_a_misspelt_one_does_not(manifest):
    from kubernetes_validate import ValidationError, validate

    validate(manifest, KUBERNETES, strict=True)
    misspelt = copy.deepcopy(manifest)
    misspelt["spec"]["selectors"] = {}
    with pytest.raises(ValidationError):
        validate(misspelt, KUBERNETES, strict=True)


def test_the_service_leads_to_the_port_that_the_pods_listen_on():
    labels = POD["metadata"]["labels"]
    assert SERVICE["spec"]["selector"] == DEPLOYMENT["spec"]["selector"]["matchLabels"] == labels
    (port,) = CONTAINER["ports"]
    assert SERVICE["spec"]["ports"][0]["targetPort"] == port["name"]
    assert f"--port={port['containerPort']}" in CONTAINER["command"]


@pytest.mark.parametrize(
    ("command", "patience"),
    [
        (CONTAINER["command"], POD["spec"]["terminationGracePeriodSeconds"]),
        (REPLICA["command"], int(REPLICA["stop_grace_period"].removesuffix("s"))),
    ],
    ids=["kubernetes", "compose"],
)
def test_a_replica_is_not_killed_while_it_finishes(command, patience):
    waits = [int(word.partition("=")[2]) for word in command if word.startswith("--timeout-")]
    assert len(waits) == 2 and sum(waits) + 5 < patience


@pytest.mark.real
def test_the_root_compose_file_has_the_profile():
    from tests.real.compose import ROOT
    from tests.real.test_compose import config

    stack = config(COMPOSE_PROFILES="production")
    assert stack.keys() - config().keys() == {"proxy", "replica-a", "replica-b", "valkey"}
    assert Path(stack["replica-a"]["build"]["context"]) == ROOT / "my_project"
    assert Path(stack["proxy"]["volumes"][0]["source"]) == DEPLOY
    published = [port for service in stack.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in published} == {"127.0.0.1"}
