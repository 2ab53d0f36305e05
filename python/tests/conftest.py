import os

import pytest

# Read when the libraries are first imported.
os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["MPLBACKEND"] = "agg"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# On every system, this keeps Ray from looking for an address other than loopback.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"


@pytest.fixture(params=["cpu", "gpu"])
def backend(request):
    """Without an adapter, the gpu tests fail."""
    return request.param


@pytest.fixture(scope="session")
def cluster():
    """A local Ray, on loopback only. It is told of a GPU, whether or not there is one."""
    import ray

    assert ray.util.get_node_ip_address() == "127.0.0.1"
    with pytest.MonkeyPatch.context() as patch:
        # With the dashboard and statistics off, this process would still ask for cloud metadata.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        ray.init(
            "local",
            num_cpus=2,
            num_gpus=1,
            resources={"TPU": 0},
            include_dashboard=False,
            object_store_memory=100 << 20,
        )
    yield
    ray.shutdown()
