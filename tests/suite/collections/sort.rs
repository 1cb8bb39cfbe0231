use notation_core::collection::Sorter;

use crate::support::{cases, pick};

type Items = Vec<(Vec<u8>, Vec<u8>)>;

fn sorted(mut sorter: Sorter, items: &Items) -> std::io::Result<Items> {
    items.iter().try_for_each(|(key, payload)| sorter.push(key, payload))?;
    let mut sorted = sorter.finish()?;
    std::iter::from_fn(|| Some(sorted.next_item()?.map(|(key, payload)| (key.to_vec(), payload.to_vec())))).collect()
}

#[test]
fn a_spilled_sort_equals_one_in_memory_and_both_are_stable() {
    let mut spills = 0;
    for mut rng in cases(30) {
        let (largest, count) = *pick(&mut rng, &[(0, 8000), (40, 8000), (3000, 300), (200_000, 12)]);
        let item = |index: usize| {
            let key = (0..rng.usize(..4)).map(|_| *pick(&mut rng, &[0, 1, 255])).collect();
            (key, index.to_string().bytes().cycle().take(rng.usize(..=largest)).collect())
        };
        let items: Items = (0..count).map(item).collect();
        let mut expected = items.clone();
        expected.sort_by(|a, b| a.0.cmp(&b.0));

        let memory = rng.usize(..150_000);
        assert!(sorted(Sorter::new().memory(memory), &items).unwrap() == expected);
        // With nowhere to spill to, only a sort in memory succeeds.
        let homeless = || Sorter::new().temp_dir(Some("no such folder".into()));
        assert!(sorted(homeless(), &items).unwrap() == expected);
        spills += usize::from(sorted(homeless().memory(memory), &items).is_err());
    }
    assert!(spills >= 30);
}

#[test]
fn nothing_sorts_to_nothing() {
    assert_eq!(sorted(Sorter::new(), &Items::new()).unwrap(), []);
}
