//! Common given names that are nearly always of one gender.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Gender, WordList};

/// The usual gender of a given name in lower case. It is a hint, which a text's pronouns overrule.
pub fn usual_gender(given_name: &str) -> Option<Gender> {
    static GENDERS: LazyLock<HashMap<&str, Gender>> = LazyLock::new(|| {
        let masculine = MASCULINE.words().map(|name| (name, Gender::Masculine));
        let feminine = FEMININE.words().map(|name| (name, Gender::Feminine));
        masculine.chain(feminine).collect()
    });
    GENDERS.get(given_name).copied()
}

const MASCULINE: WordList = WordList(
    "aaron abdul adam adrian ahmed alan albert alberto alejandro alexander alfred amir amit \
     anders andre andrew andy anthony antonio arjun arthur barry ben benjamin bernard bill bob \
     brandon brian bruce bruno callum carl carlos charles christopher colin connor craig dan \
     daniel darren dave david dennis derek diego dmitri dominic donald douglas duncan dylan edgar \
     edmund edward edwin emeka emil eric erik ernest ethan eugene felix fernando francisco frank \
     fred frederick gareth gary gavin geoffrey george gerald giovanni gordon graham greg gregory \
     hans harold harry hassan henry hiroshi howard hugh hugo ian ibrahim igor isaac ivan jack \
     jacob jake james jason javier jeff jeffrey jeremy jim joe joel johan john jonas jonathan \
     jorge jose joseph josh joshua josé juan julian justin karl keith ken kenji kenneth kevin \
     kwame kyle larry lars lawrence leo leonard liam louis lucas luis luke malcolm manuel marco \
     marcus mario mark martin matt matthew michael miguel mike mohamed mohammed muhammad mustafa \
     nathan neil nicholas nick nigel noah norman oliver omar oscar owen pablo patrick paul pedro \
     pete peter philip pierre rafael rahul raj rajesh ralph ravi raymond ricardo richard rob \
     robert roberto roger ronald roy russell ryan samuel scott sean sergei simon stanley stefan \
     stephen steve steven stuart tariq ted theodore thomas tim timothy tobias todd tom tomas tony \
     trevor victor vikram vincent walter wayne william yusuf zachary",
);
const FEMININE: WordList = WordList(
    "abigail agnes aisha alice alicia alison amanda amelia amina amy ana angela anita ann anna \
     anne annie barbara beatrice beth betty brenda camille carla carmen carol caroline catherine \
     charlotte chloe christina christine claire clara cynthia deborah denise diana diane donna \
     doris dorothy edith eleanor elena elizabeth ella ellen emily emma erin esther eva fatima \
     fiona frances gail gloria grace greta hannah harriet heather helen holly ingrid irene isabel \
     isabella jane janet janice jennifer jenny jessica jill joanna joanne josephine joyce judith \
     judy julia julie karen kate katherine kathleen katie laura lauren layla leila lena lily \
     linda lisa louise lucia lucy lydia maggie margaret maria marie marta martha mary maya megan \
     melissa mia michelle miriam molly monica nadia nancy naomi natalie natasha nicole nina nora \
     olga olivia pamela patricia paula petra priya rachel rebecca rita rosa rose ruth sally \
     samantha sandra sara sarah sharon sheila sofia sonia sophia sophie stephanie sue susan \
     sylvia teresa tessa theresa tina valerie vanessa vera veronica victoria wendy yasmin yvonne \
     zainab zoe",
);
