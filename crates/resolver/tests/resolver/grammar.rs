//! Fitting a name into its new sentence, given the right entities.

use crate::support::assert_rewrites;

#[test]
fn a_capital_that_only_a_position_gave_is_dropped() {
    assert_rewrites(&[
        (
            "1) [1 The tenant] must pay on time, or [1 he] will lose the flat.",
            "1) The tenant must pay on time, or the tenant will lose the flat.",
        ),
        (
            "(a) [1 Tenants] must pay on time, or [1 they] will lose the flat.",
            "(a) Tenants must pay on time, or tenants will lose the flat.",
        ),
        (
            "[1 Engineers] inspected the bridge on Monday, and [1 they] found two cracks.",
            "Engineers inspected the bridge on Monday, and the engineers found two cracks.",
        ),
        (
            "[10:02] [1 The printer] jammed again, so we switched [1 it] off.",
            "[10:02] The printer jammed again, so we switched the printer off.",
        ),
        (
            "Note: [1 Heavy rain] fell, and [1 it] flooded the cellar.",
            "Note: Heavy rain fell, and heavy rain flooded the cellar.",
        ),
        (
            "- [1 Old invoices] are archived, and we keep [1 them] for years.",
            "- Old invoices are archived, and we keep old invoices for years.",
        ),
        (
            "[1 Police] said [1 they] had made an arrest.",
            "Police said the police had made an arrest.",
        ),
        (
            "[1 Inflation] rose, but [1 it] will fall.",
            "Inflation rose, but inflation will fall.",
        ),
        (
            "[1 Patient] reports that [1 she] sleeps badly.",
            "Patient reports that the patient sleeps badly.",
        ),
    ]);
}

#[test]
fn a_proper_name_keeps_its_capital_or_its_lack_of_one() {
    assert_rewrites(&[
        (
            "I wrote to [1 dr_pickles]. [1 He] knew.",
            "I wrote to dr_pickles. dr_pickles knew.",
        ),
        (
            "[1 Reuters] said that [1 it] would sell [1 its] stake.",
            "Reuters said that Reuters would sell Reuters' stake.",
        ),
        (
            "[1 Barclays] says [1 they] will sell [1 their] stake.",
            "Barclays says Barclays will sell Barclays' stake.",
        ),
        (
            "[1 Americans] love [1 their] cars.",
            "Americans love Americans' cars.",
        ),
        (
            "[1 Apple] sells phones, not an apple, and [1 it] thrives.",
            "Apple sells phones, not an apple, and Apple thrives.",
        ),
        (
            "[1 Acme engineers] came, and [1 they] left.",
            "Acme engineers came, and Acme engineers left.",
        ),
        (
            "We read [1 The Times], and we believe [1 it].",
            "We read The Times, and we believe The Times.",
        ),
        (
            "[1 Will] said [1 he] would come. I will too.",
            "Will said Will would come. I will too.",
        ),
    ]);
}

#[test]
fn a_text_in_capitals_stays_so() {
    assert_rewrites(&[
        (
            "[1 THE SELLER] MAKES NO WARRANTY, AND [1 IT] DISCLAIMS [1 ITS] LIABILITY.",
            "THE SELLER MAKES NO WARRANTY, AND THE SELLER DISCLAIMS THE SELLER'S LIABILITY.",
        ),
        (
            "[1 A MAN] CAME IN AND THEN [1 HE] LEFT.",
            "A MAN CAME IN AND THEN THE MAN LEFT.",
        ),
        (
            "[1 THE SELLER] MAKES NO WARRANTY AT ALL. The seller is sorry, and [1 it] knows why.",
            "THE SELLER MAKES NO WARRANTY AT ALL. The seller is sorry, and the seller knows why.",
        ),
    ]);
}

#[test]
fn an_indefinite_comes_back_definite() {
    assert_rewrites(&[
        (
            "I got [1 an all-weather coat]. [1 It] fits.",
            "I got an all-weather coat. The all-weather coat fits.",
        ),
        (
            "[1 An unknown number] rang, and I blocked [1 it].",
            "An unknown number rang, and I blocked the unknown number.",
        ),
        (
            "[1 Two men] came in. [1 They] left.",
            "Two men came in. The two men left.",
        ),
        (
            "[1 Some customers] complained, and we rang [1 them].",
            "Some customers complained, and we rang the customers.",
        ),
        (
            "[1 More than 200 workers] struck. [1 They] won.",
            "More than 200 workers struck. The workers won.",
        ),
        (
            "[1 A few people] came. [1 They] left.",
            "A few people came. The people left.",
        ),
        (
            "[1 Another customer] rang. [1 She] was cross.",
            "Another customer rang. That customer was cross.",
        ),
        (
            "[1 All employees] must wear [1 their] badges.",
            "All employees must wear the employees' badges.",
        ),
    ]);
}

#[test]
fn a_quantified_phrase_keeps_its_pronouns() {
    assert_rewrites(&[
        (
            "[1 Every employee] must wear [1 his] badge.",
            "Every employee must wear his badge.",
        ),
        (
            "[1 Anyone who parks here] does so at [1 their] own risk.",
            "Anyone who parks here does so at their own risk.",
        ),
        (
            "[1 Most users] forget [1 their] passwords.",
            "Most users forget their passwords.",
        ),
        (
            "[1 Neither party] may assign [1 its] rights.",
            "Neither party may assign its rights.",
        ),
    ]);
}

#[test]
fn a_verb_agrees_with_the_name_or_the_pronoun_stays() {
    assert_rewrites(&[
        (
            "[1 Nina] finished early, and [1 she]'s since left the firm.",
            "Nina finished early, and Nina has since left the firm.",
        ),
        (
            "[1 Paul] resigned today. [1 He]'s long wanted to teach.",
            "Paul resigned today. Paul has long wanted to teach.",
        ),
        (
            "[1 Paul] resigned. [1 He]'s no doubt left. [1 He]'s now a teacher. [1 He]'s sold the house. [1 He]'s called a hero. [1 He]'s often late. [1 He]'s yet to reply.",
            "Paul resigned. Paul's no doubt left. Paul is now a teacher. Paul has sold the house. Paul's called a hero. Paul is often late. Paul is yet to reply.",
        ),
        (
            "[1 A user] can reset [1 their] password if [1 they] have a phone.",
            "A user can reset the user's password if the user has a phone.",
        ),
        (
            "[1 A user] can go if [1 they] don't mind, or if [1 they]'re late, or if [1 they] try and fail.",
            "A user can go if the user doesn't mind, or if the user is late, or if they try and fail.",
        ),
        (
            "[1 Acme] said [1 they] ship on Monday. Do [1 they] know? [1 They] also sell ink. [1 They] sold it.",
            "Acme said Acme ships on Monday. Do they know? They also sell ink. Acme sold it.",
        ),
    ]);
}

#[test]
fn a_pronoun_stays_where_no_name_can_stand() {
    assert_rewrites(&[
        (
            "[1 The twins] came. We fed [1 them] all. Both of [1 them] ate. The two of [1 them] left. [1 They] all ran.",
            "The twins came. We fed them all. Both of the twins ate. The two of them left. The twins all ran.",
        ),
        (
            "[1 Ilse and Bram] came. Both of [1 them] ate.",
            "Ilse and Bram came. Both of them ate.",
        ),
        (
            "[1 The pump] works, doesn't [1 it]?",
            "The pump works, doesn't it?",
        ),
        (
            "[1 A tenant] must lock [1 his] or [1 her] door.",
            "A tenant must lock his or her door.",
        ),
    ]);
}
