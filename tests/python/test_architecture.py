"""The diagram in docs/architecture.md is true."""

import re
from itertools import pairwise

import networkx
from builds import PROJECT


def test_the_diagram_has_just_the_ways_by_which_folders_read_each_other(demo):
    [diagram] = re.findall(r"flowchart LR\n(.*?)```", (PROJECT / "docs" / "architecture.md").read_text(), re.DOTALL)
    drawn = networkx.DiGraph(arrow for line in diagram.splitlines() for arrow in pairwise(line.split()[::2]))

    nodes = demo.artifact("manifest.json")["nodes"]
    folders = {key: node["fqn"][1] for key, node in nodes.items() if node["resource_type"] == "model"}
    real = networkx.DiGraph(
        (folders[parent], folder)
        for key, folder in folders.items()
        for parent in nodes[key]["depends_on"]["nodes"]
        if folders.get(parent, folder) != folder
    )
    assert sorted(networkx.transitive_reduction(real).edges) == sorted(drawn.edges)


def test_a_model_with_a_contract_is_built_in_a_way_that_enforces_it(demo):
    nodes = demo.artifact("manifest.json")["nodes"].values()
    ways = {node["config"]["materialized"] for node in nodes if node.get("contract", {}).get("enforced")}
    assert ways == {"table", "view"}
