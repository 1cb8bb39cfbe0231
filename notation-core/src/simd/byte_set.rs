//! A few ASCII bytes that one table look-up tells from all others.

#[derive(Clone, Copy)]
pub(crate) struct ByteSet {
    pub(super) members: &'static [u8],
    /// By a byte's low four bits: the member that has them, or else a byte that does not.
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    pub(super) table: [u8; 16],
}

impl ByteSet {
    /// No two members may have the same low four bits.
    pub const fn new(members: &'static [u8]) -> ByteSet {
        let (mut table, mut index) = ([0; 16], 0);
        table[0] = 1;
        while index < members.len() {
            let (member, slot) = (members[index], members[index] as usize % 16);
            assert!(member.is_ascii() && table[slot] as usize % 16 != slot);
            (table[slot], index) = (member, index + 1);
        }
        ByteSet { members, table }
    }
}
