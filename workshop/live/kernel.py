"""The one kernel that JupyterLab offers: the Python that has the workshop installed."""

from importlib.util import find_spec

from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager


class OnlyThisPython(KernelSpecManager):
    """A user's own `python3` kernel would otherwise win, and it lacks the lessons' libraries."""

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": str(RESOURCES)}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = get_kernel_dict()
        spec["metadata"]["debugger"] = find_spec("debugpy") is not None  # uv leaves it out.
        return KernelSpec(resource_dir=str(RESOURCES), **spec)
