"""The one kernel that JupyterLab offers: the Python that has the workshop installed."""

from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager


class OnlyThisPython(KernelSpecManager):
    """A user's own `python3` kernel would otherwise win, and it lacks the lessons' libraries."""

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": str(RESOURCES)}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(resource_dir=str(RESOURCES), **get_kernel_dict())
