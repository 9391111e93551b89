//! A sort that leaves equal items where C++'s `std::sort` does in libstdc++.
//!
//! Microsoft's validator rebuilds each signature part with that unstable sort and compares bytes.
//! Two rows tie when they share a register and a name, as a packed `TEXCOORD0` and `TEXCOORD1` do.

/// Ranges up to this long are left to a final, stable sort.
const SHORT_RANGE: usize = 16;

/// Sorts pairs of a key and an index by the key alone.
pub(super) fn sort(items: &mut [([u32; 3], usize)]) {
    let mut ranges = vec![(0, items.len())];
    while let Some((start, end)) = ranges.pop() {
        if end - start > SHORT_RANGE {
            let cut = start + partition(&mut items[start..end]);
            ranges.extend([(start, cut), (cut, end)]);
        }
    }
    items.sort_by_key(|item| item.0);
}

/// Hoare's partition, around the median of the second, middle and last items.
fn partition(items: &mut [([u32; 3], usize)]) -> usize {
    let second = 1;
    let middle = items.len() / 2;
    let last = items.len() - 1;
    let less = |left: usize, right: usize| items[left].0 < items[right].0;
    let (lower, upper) = if less(second, middle) { (second, middle) } else { (middle, second) };
    let median = [upper, lower].into_iter().find(|&candidate| less(candidate, last));
    let median = match median {
        Some(candidate) if candidate == upper => upper,
        Some(_) => last,
        None => lower,
    };
    items.swap(0, median);

    let pivot = items[0].0;
    let mut low = 1;
    let mut high = last;
    loop {
        while items[low].0 < pivot {
            low += 1;
        }
        while pivot < items[high].0 {
            high -= 1;
        }
        if low >= high {
            return low;
        }
        items.swap(low, high);
        low += 1;
        high -= 1;
    }
}
