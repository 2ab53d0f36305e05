//! The caps that Linux can put on a process's memory: control groups, and `ulimit`.

use std::path::Path;

type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// The number after `key`, on the line that starts with it.
fn number(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok())
}

/// The bytes that are left under the tightest cap, if there is any.
pub(super) fn room(read: Read) -> Option<u64> {
    let groups = read("/proc/self/cgroup".as_ref()).unwrap_or_default();
    let under_groups = groups.lines().filter_map(|line| under_group(read, line));
    let limits = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
    let under_limits = limits.into_iter().filter_map(|(limit, used)| {
        let limit = number(&read("/proc/self/limits".as_ref())?, limit)?;
        Some(limit.saturating_sub(1024 * number(&read("/proc/self/status".as_ref())?, used)?))
    });
    under_groups.chain(under_limits).min()
}

/// Slurm and systemd cap a group above the process's own, so every ancestor counts.
fn under_group(read: Read, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    // Cached files count as free, since the kernel drops them before it kills.
    let (root, caps, used): (_, &[_], _) = match controllers {
        "" => ("/sys/fs/cgroup", &["memory.max", "memory.high"], ["anon ", "shmem "]),
        "memory" => {
            ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"], ["total_rss ", "total_shmem "])
        }
        _ => return None,
    };
    let under = |group: &Path| {
        let read = |file| read(&Path::new(root).join(group).join(file));
        let cap = caps.iter().filter_map(|&file| number(&read(file)?, "")).min()?;
        let stat = read("memory.stat").unwrap_or_default();
        Some(cap.saturating_sub(used.iter().filter_map(|key| number(&stat, key)).sum()))
    };
    Path::new(group).ancestors().filter_map(under).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room_with(files: &[(&str, &str)]) -> Option<u64> {
        room(&|path| files.iter().find(|(name, _)| path == *name).map(|(_, text)| text.to_string()))
    }

    #[test]
    fn a_cap_on_any_group_above_the_process_counts() {
        let slurm = [
            ("/proc/self/cgroup", "0::/slurm/job_7/task_0\n"),
            ("/sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n"),
            ("/sys/fs/cgroup/slurm/job_7/memory.max", "1000\n"),
            (
                "/sys/fs/cgroup/slurm/job_7/memory.stat",
                "anon_thp 9\nanon 300\nfile 600\nshmem 50\n",
            ),
            ("/sys/fs/cgroup/memory.max", "5000\n"),
            ("/sys/fs/cgroup/slurm/memory.high", "400\n"),
        ];
        assert_eq!(room_with(&slurm[..2]), None);
        assert_eq!(room_with(&slurm[..5]), Some(650));
        assert_eq!(room_with(&slurm), Some(400));
    }

    #[test]
    fn a_version_1_container_is_capped_at_the_root_that_it_sees() {
        let docker = [
            ("/proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"),
            ("/sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 200\ntotal_rss_huge 100\n"),
        ];
        assert_eq!(room_with(&docker), Some(800));
    }

    #[test]
    fn ulimit_leaves_what_is_not_yet_mapped() {
        let limits =
            "Max data size   unlimited  unlimited  bytes\nMax address space  9000  9999  bytes";
        let files = [("/proc/self/limits", limits), ("/proc/self/status", "VmSize:\t  2 kB\n")];
        assert_eq!(room_with(&files), Some(9000 - 2048));
    }
}
