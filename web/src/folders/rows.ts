// The rows of the file tree: what is in view of a list of paths.

export interface TreeRow {
  /** A folder's ends in a slash. */
  path: string;
  label: string;
  depth: number;
  isFolder: boolean;
}

const BY_NAME = new Intl.Collator("en", { numeric: true });

/** At each level the folders come first. Only those for which `isExpanded` holds show their contents. */
export function treeRows(paths: string[], isExpanded: (folder: string) => boolean, prefix = "", depth = 0): TreeRow[] {
  const children = Map.groupBy(paths, (path) => path.slice(0, path.indexOf("/", prefix.length + 1) + 1) || path);
  const isFolder = (path: string) => path.endsWith("/");
  const sorted = [...children.keys()].sort(
    (a, b) => Number(isFolder(b)) - Number(isFolder(a)) || BY_NAME.compare(a, b),
  );
  return sorted.flatMap((path) => {
    const row = { path, label: path.slice(prefix.length).replace(/\/$/, ""), depth, isFolder: isFolder(path) };
    const inside = row.isFolder && isExpanded(path) ? children.get(path)?.filter((other) => other !== path) : undefined;
    return [row, ...(inside ? treeRows(inside, isExpanded, path, depth + 1) : [])];
  });
}

/** Whether a path has every word of a search, in any letter case. */
export function matches(path: string, search: string): boolean {
  const text = path.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
