"""Every folder under the three packages goes into the wheel. The rest of the build is in pyproject.toml."""

from setuptools import find_namespace_packages, setup

folders = find_namespace_packages(
    include=[f"{top}{below}" for top in ("app", "core", "figures") for below in ("", ".*")]
)
setup(packages=[f"figurebook.{folder}" for folder in folders])
