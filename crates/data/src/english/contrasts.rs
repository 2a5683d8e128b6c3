//! Words that tell two things of one kind apart.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::WordList;

/// No one thing is described by two words of one set. Each word is followed by its synonyms, after
/// `/`.
const MODIFIERS: &[WordList] = &[
    WordList(
        "first/1st second/2nd third/3rd fourth/4th fifth/5th sixth/6th seventh/7th eighth/8th \
         ninth/9th tenth/10th",
    ),
    WordList("two three four five six seven eight nine ten"),
    WordList("old/older/oldest/elder/eldest new/newer/newest/young/younger/youngest"),
    WordList("previous/former/last current next/latter"),
    WordList("earlier later"),
    WordList("original revised/amended/replacement"),
    WordList("big/bigger/biggest/large/larger/largest small/smaller/smallest"),
    WordList("long/longer/tall/taller short/shorter"),
    WordList("cheap/cheaper expensive"),
    WordList("hot cold"),
    WordList("left right"),
    WordList("upper/top/upstairs middle lower/bottom/downstairs"),
    WordList("front back/rear side"),
    WordList("inner/internal/indoor outer/external/outdoor"),
    WordList("north/northern south/southern east/eastern west/western"),
    WordList("red orange yellow green blue purple pink brown black white grey/gray"),
    WordList("wooden/wood/timber metal/steel/iron plastic glass stone brick paper leather"),
    WordList("day/morning afternoon evening/night"),
    WordList("daily weekly monthly quarterly annual/yearly"),
    WordList("spring summer autumn/fall winter"),
    WordList(
        "january february march april may june july august september october november december",
    ),
    WordList("monday tuesday wednesday thursday friday saturday sunday"),
    WordList("male female"),
    WordList("senior junior"),
    WordList("primary/main secondary/backup/spare"),
    WordList("public private"),
    WordList("incoming/inbound outgoing/outbound"),
    WordList("input/source output/target/destination"),
    WordList("disclosing/sending receiving"),
    WordList("buying selling"),
    WordList("winning losing"),
    WordList("indemnifying indemnified"),
];

/// The two sides of a contract or a lawsuit, written like the [`MODIFIERS`].
const ROLES: &[WordList] = &[
    WordList("landlord/lessor tenant/lessee"),
    WordList("buyer/purchaser seller/vendor"),
    WordList("supplier/provider/contractor/consultant customer/client"),
    WordList("employer employee"),
    WordList("lender/creditor borrower/debtor guarantor"),
    WordList("licensor licensee"),
    WordList("franchisor franchisee"),
    WordList("assignor assignee"),
    WordList("insurer insured/policyholder"),
    WordList("discloser/sender recipient"),
    WordList("plaintiff/claimant defendant"),
    WordList("appellant/petitioner respondent/appellee"),
];

/// A word's place in a set of words that exclude each other, such as "old" and "new".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contrast {
    /// The number of the set.
    pub set: usize,
    /// Synonyms have the same value.
    pub value: usize,
}

impl Contrast {
    /// That of a modifier in lower case, such as "second".
    pub fn of_modifier(word: &str) -> Option<Self> {
        static INDEX: LazyLock<HashMap<&str, Contrast>> = LazyLock::new(|| index(MODIFIERS));
        INDEX.get(word).copied()
    }

    /// That of a noun in lower case for one side of a contract or a lawsuit, such as "tenant".
    pub fn of_role(word: &str) -> Option<Self> {
        static INDEX: LazyLock<HashMap<&str, Contrast>> = LazyLock::new(|| index(ROLES));
        INDEX.get(word).copied()
    }
}

fn index(sets: &[WordList]) -> HashMap<&'static str, Contrast> {
    let mut index = HashMap::new();
    for (set, words) in sets.iter().enumerate() {
        for (value, synonyms) in words.words().enumerate() {
            let contrast = Contrast { set, value };
            index.extend(synonyms.split('/').map(|word| (word, contrast)));
        }
    }
    index
}
