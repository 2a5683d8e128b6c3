use super::*;

#[test]
fn an_object_is_not_its_own_subject() {
    assert_entities("[Ilse] left. [Bram] thanked [her>1>0].", &[&[0, 2]]);
    assert_entities("[Ilse] left. [She>0] trusts [Tove>1].", &[&[0, 1]]);
    assert_entities(
        "[Kit] left. [He>0] met [the man>0]. [He>1] paid [him>2].",
        &[&[0, 1, 2, 3]],
    );
    for text in [
        "[Ilse] left. [Bram] sold [her>1>0] boat.",
        "[Ilse] left. [Greta] spent [her>1>0] $5.",
        "[Ilse] left. [Greta] met [her>1>0] in-laws.",
        "[Ilse] left. [Greta] kept [her>1>0] every vow.",
        "[Ilse] left. [Guests] with [them>1>0].",
        "[Ilse] left. [Greta]\n\nThank [her>1>0].",
        "[Ilse] left. [She] is [Greta>1].",
    ] {
        assert_entities(text, &[&[1, 2]]);
    }
}

#[test]
fn an_owner_is_not_what_is_owned() {
    assert_entities("[Cor] rowed with [[his>0] son>0].", &[&[0, 2]]);
    assert_entities("[Cor] was [[his>0] old self>0].", &[&[0, 1, 2]]);
    assert_entities("[You] know that [[your>0] Ladyship>0] won.", &[&[0, 1, 2]]);
}

#[test]
fn a_party_is_its_defined_term_and_no_other() {
    assert_entities(
        "It is made between [Orla Venn] of [Leeds] (the \"Hirer\") and [Corvane Ltd], a company in \
         [Wales] (“Owner”). [The Hirer] pays [the Owner>4], and [it>5] insures.",
        &[&[0, 4], &[2, 5, 6]],
    );
    assert_entities(
        "We let [the barn (hereinafter the \"Site\" or \"Barn\")]. [The Site] is dry. [The Barn] is old.",
        &[&[0, 1, 2]],
    );
    assert_entities(
        "[Orla Venn] (the \"Hirer\") signs. [The Hirer] pays, and [she>1] drives. [The Hirer] \
         stops. Ask [Ms. Venn>0].",
        &[&[0, 1, 2, 3, 4]],
    );
}

#[test]
fn a_term_for_several_parties_is_not_the_last_of_them() {
    assert_entities(
        "We and [Corvane] (together the \"Parties\") agree. So [the Parties] sign.",
        &[],
    );
}

#[test]
fn one_owners_possession_is_one_thing_by_pronoun_and_by_name() {
    assert_entities(
        "[Ilse] lost [[her>0] oar]. So [[Ilse's>0] oar] sank, and [[Bram's] oar] too.",
        &[&[0, 2, 4], &[1, 3]],
    );
}
