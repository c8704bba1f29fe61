"""Turn a line of a .gitignore into the globs that agents take, and back."""


def may_be_a_folder(line: str) -> bool:
    last_name = line.rpartition("/")[2]
    return "." not in last_name and "*" not in last_name


def to_glob(line: str, root: str) -> str:
    """`root` stands before a pattern that starts at the project's root."""
    glob = line + "**" if line.endswith("/") else line
    if "/" not in line[:-1]:
        return f"**/{glob}"
    if glob.startswith("**/"):
        return glob
    return root + glob.lstrip("/")


def from_glob(glob: str) -> str:
    if glob.startswith("!"):
        return "!" + from_glob(glob[1:])
    line = glob
    if line.startswith("./"):
        line = line.removeprefix(".")
    if line.endswith("/**"):
        line = line.removesuffix("**")
    name = line.removeprefix("**/")
    if "/" not in name[:-1]:
        return name  # a bare name matches at any depth already
    return line


def to_loose_globs(line: str) -> list[str]:
    """Return patterns in which `*` also matches `/`."""
    glob = line.strip("/").removeprefix("**/").replace("**/", "*").replace("**", "*")
    starts = [""]
    is_at_any_depth = "/" not in line[:-1] or line.startswith("**/")
    if is_at_any_depth and not glob.startswith("*"):
        starts.append("*/")
    if line.endswith("/"):
        ends = ["/*"]
    elif may_be_a_folder(line):
        ends = ["", "/*"]
    else:
        ends = [""]
    return [start + glob + end for start in starts for end in ends]


def from_loose_glob(glob: str) -> str:
    line = glob.removeprefix("*/")
    if line.endswith("/*"):
        return line.removesuffix("*")
    return line


def to_sandbox_paths(line: str) -> list[str]:
    """Return what a sandbox has to close. Its globs match only files, and a path a whole folder.

    A path in a folder that does not exist would keep it from starting, so that becomes a glob.
    """
    glob = to_glob(line, root="")
    path = glob.removesuffix("/**")
    if "*" not in path and "/" not in path:
        return [path]
    if "*" not in glob:
        glob = path = f"**/{glob}"
    if path == glob and may_be_a_folder(line):
        return [glob, f"{glob}/**"]
    return [glob]
