//! The words that name an entity, given the right entities.

use crate::support::assert_rewrites;

#[test]
fn a_clause_or_an_aside_is_dropped() {
    assert_rewrites(&[
        (
            "[1 A lonely, proud, young woman who sews] said [1 she] knew.",
            "A lonely, proud, young woman who sews said the lonely, proud, young woman knew.",
        ),
        (
            "[1 The pilots still standing there] said [1 they] knew.",
            "The pilots still standing there said the pilots knew.",
        ),
        (
            "[1 The tree next to the wall] lost [1 its] leaves.",
            "The tree next to the wall lost the tree's leaves.",
        ),
        (
            "[1 The engineer who repaired the lift on Tuesday] said that [1 he] would send [1 his] invoice.",
            "The engineer who repaired the lift on Tuesday said that the engineer would send the engineer's invoice.",
        ),
        (
            "[1 Corvane Medical, Inc. (the \"Company\")] said that [1 it] would close [1 its] plant. We sued [1 it].",
            "Corvane Medical, Inc. (the \"Company\") said that Corvane Medical, Inc. would close Corvane Medical, Inc.'s plant. We sued Corvane Medical, Inc.",
        ),
        (
            "[1 The woman who lost [1 her] ticket] said that [1 she] would complain.",
            "The woman who lost the woman's ticket said that the woman would complain.",
        ),
        (
            "[1 The report the auditors sent] is late. [1 It] is long.",
            "The report the auditors sent is late. The report is long.",
        ),
        (
            "[1 The report Anna wrote] is late. [1 It] is long.",
            "The report Anna wrote is late. The report is long.",
        ),
        (
            "[1 The report published last week] is long. We read [1 it].",
            "The report published last week is long. We read the report.",
        ),
        (
            "[1 The man standing at the door] waved. [1 His] hat fell.",
            "The man standing at the door waved. The man's hat fell.",
        ),
        (
            "[1 The board meeting on Tuesday] ran late. [1 It] ended at six.",
            "The board meeting on Tuesday ran late. The board meeting ended at six.",
        ),
        (
            "[1 A sleek, modern kitchen] was fitted. We like [1 it].",
            "A sleek, modern kitchen was fitted. We like the sleek, modern kitchen.",
        ),
        (
            "[1 The office in Austin, Texas,] lost [1 its] lease.",
            "The office in Austin, Texas, lost the office's lease.",
        ),
    ]);
}

#[test]
fn what_tells_two_things_apart_or_belongs_to_a_name_is_kept() {
    assert_rewrites(&[
        (
            "[1 The office in Leeds] is shut, and the office in York is open. [1 It] reopens in May.",
            "The office in Leeds is shut, and the office in York is open. The office in Leeds reopens in May.",
        ),
        (
            "[1 The Department for Work and Pensions] lost [1 its] case.",
            "The Department for Work and Pensions lost the Department for Work and Pensions' case.",
        ),
        (
            "[1 The Duke of York] said that [1 he] would go.",
            "The Duke of York said that the Duke of York would go.",
        ),
        (
            "[1 Ludwig van Beethoven] lost [1 his] hearing.",
            "Ludwig van Beethoven lost Ludwig van Beethoven's hearing.",
        ),
        (
            "[1 McDonald's] said that [1 it] would cut [1 its] prices.",
            "McDonald's said that McDonald's would cut McDonald's prices.",
        ),
        (
            "[1 Vice President Harris] said that [1 she] would go.",
            "Vice President Harris said that Vice President Harris would go.",
        ),
        (
            "[1 The tenant and the landlord] met. [1 They] agreed.",
            "The tenant and the landlord met. The tenant and the landlord agreed.",
        ),
    ]);
}

#[test]
fn a_proper_name_is_preferred_to_what_describes_it() {
    assert_rewrites(&[
        (
            "[1 Bank of Oslo governor Ann Roe] said [1 she] knew.",
            "Bank of Oslo governor Ann Roe said Ann Roe knew.",
        ),
        (
            "[1 The wife of governor Tom Roe] said [1 she] knew.",
            "The wife of governor Tom Roe said the wife of governor Tom Roe knew.",
        ),
        (
            "[1 A spokeswoman for the port, Ann Roe,] said [1 she] knew.",
            "A spokeswoman for the port, Ann Roe, said Ann Roe knew.",
        ),
        (
            "[1 A Dutchman called Wim] said [1 he] knew.",
            "A Dutchman called Wim said Wim knew.",
        ),
        (
            "[1 My friend Omar al-Hajj] said [1 he] knew.",
            "My friend Omar al-Hajj said Omar al-Hajj knew.",
        ),
        (
            "[1 My friend Park Hye-jin] said [1 she] knew.",
            "My friend Park Hye-jin said Park Hye-jin knew.",
        ),
        (
            "[1 Former Northgale Bank chief executive Paul Renner] said that [1 he] would appeal.",
            "Former Northgale Bank chief executive Paul Renner said that Paul Renner would appeal.",
        ),
        (
            "[1 Chief Financial Officer Dana Whit] said that [1 she] would go.",
            "Chief Financial Officer Dana Whit said that Dana Whit would go.",
        ),
        (
            "[1 Former President Obama] said that [1 he] would go.",
            "Former President Obama said that President Obama would go.",
        ),
        (
            "[1 Leeds United striker Tom Bell, 24,] said that [1 he] would go.",
            "Leeds United striker Tom Bell, 24, said that Tom Bell would go.",
        ),
        (
            "[1 Tom Bell of Acme Ltd] said that [1 he] would go.",
            "Tom Bell of Acme Ltd said that Tom Bell would go.",
        ),
        (
            "[1 The new boat, the Petrel,] lost [1 its] mast.",
            "The new boat, the Petrel, lost the Petrel's mast.",
        ),
        (
            "[1 The new boat], [1 the Petrel], lost [1 its] mast.",
            "The new boat, the Petrel, lost the Petrel's mast.",
        ),
        (
            "[1 The company's CEO, Paul Renner,] said [1 he] would go.",
            "The company's CEO, Paul Renner, said Paul Renner would go.",
        ),
    ]);
}

#[test]
fn a_title_half_a_list_or_an_event_is_no_name() {
    assert_rewrites(&[
        (
            "[1 All but five clerks] left. [1 They] sued.",
            "All but five clerks left. They sued.",
        ),
        (
            "[1 The results] came. [1 It] was late.",
            "The results came. It was late.",
        ),
        (
            "[1 Mr.] and Mrs. Harlow arrived. [1 He] parked the car.",
            "Mr. and Mrs. Harlow arrived. He parked the car.",
        ),
        (
            "[1 Mr. and Mrs. Harlow] arrived. [1 He] parked the car.",
            "Mr. and Mrs. Harlow arrived. He parked the car.",
        ),
        (
            "[1 Ana Ruiz, the site manager, and Tom Bell] came. [1 They] left.",
            "Ana Ruiz, the site manager, and Tom Bell came. They left.",
        ),
        (
            "[1 One of the engineers] rang. [1 She] was cross.",
            "One of the engineers rang. She was cross.",
        ),
        (
            "The council [1 demolished] the old pier. [1 It] angered many.",
            "The council demolished the old pier. It angered many.",
        ),
        (
            "[1 The council demolished the old pier]. [1 It] angered many.",
            "The council demolished the old pier. It angered many.",
        ),
        (
            "They plan to [1 merge] in May. [1 It] worries us.",
            "They plan to merge in May. It worries us.",
        ),
        (
            "The mine [1 closes] in May. [1 It] worries us.",
            "The mine closes in May. It worries us.",
        ),
        (
            "The mine [1 closed] in April. [1 The closure] was expected, but [1 it] still cost 400 jobs.",
            "The mine closed in April. The closure was expected, but the closure still cost 400 jobs.",
        ),
    ]);
}

#[test]
fn my_stays_only_in_the_same_mouth() {
    assert_rewrites(&[
        (
            "\"[1 I] love [2 [1 my] car],\" said [1 Tom]. Anna said that [2 it] was too small.",
            "\"I love my car,\" said Tom. Anna said that Tom's car was too small.",
        ),
        (
            "\"I love [2 my car],\" said Tom. Anna said that [2 it] was too small.",
            "\"I love my car,\" said Tom. Anna said that the car was too small.",
        ),
        (
            "I love [2 my car], but [2 it] is small.",
            "I love my car, but my car is small.",
        ),
        (
            "Ana: I lost [1 my badge].\nBo: I found [1 it].\nAna: Where was [1 it]?",
            "Ana: I lost my badge.\nBo: I found the badge.\nAna: Where was my badge?",
        ),
    ]);
}

#[test]
fn a_name_in_the_prose_is_preferred_to_one_in_a_title() {
    assert_rewrites(&[(
        "[1 The Diary Of A Miller]\n\n[1 The diary] is short. [1 It] has ten pages.",
        "The Diary Of A Miller\n\nThe diary is short. The diary has ten pages.",
    )]);
}
