//! The files of GUM V11.1.0 that are downloaded.

use super::{Layer, SPLITS};
use crate::corpus::locations::Pin;

/// Each genre's documents. They are listed one by one because the same folders hold the `test2`
/// split, which is neither kept nor part of the checksum.
const DOCUMENTS: [(&str, &str); 16] = [
    (
        "academic",
        "art census discrimination economics eegimaa enjambment epistemic exposure games huh \
         implicature librarians lighting mutation replication salinity theropod thrones",
    ),
    (
        "bio",
        "bernoulli byron chao dvorak emperor enfant fillmore galois goode gordon hadid higuchi \
         holt jerome jespersen marbles moreau nida padalecki theodorus",
    ),
    (
        "conversation",
        "artist atoms blacksmithing christmas erasmus family gossip grounded lambada retirement \
         risk scientist toys vet zero",
    ),
    (
        "court",
        "carpet equality fire insanity loan mitigation negligence prince property",
    ),
    (
        "essay",
        "distraction dividends evolved fear food ghost sexlife system tools",
    ),
    (
        "fiction",
        "beast claus error falling frankenstein garden giants honour lunre moon oversite pag \
         pixies rose sneeze teeth time veronique wedding",
    ),
    (
        "interview",
        "ants brotherhood chomsky cocktail cyclone daly dungeon gaming herrick hill libertarian \
         licen mcguire mckenzie messina onion peres shalev stardust",
    ),
    (
        "letter",
        "arendt attorney conference flood gorbachev mandela marcie marcie2 marcie3 roomers wiki \
         zora",
    ),
    (
        "news",
        "afghan asylum clock crane defector election expo flag hackers homeopathic ie9 \
         imprisoned iodine korea lanterns nasa questionnaire sensitive soccer stampede taxes \
         warhol warming worship",
    ),
    (
        "podcast",
        "addiction bangladesh bezos brave collaboration llms movie multitasking pandemic \
         wrestling",
    ),
    (
        "reddit",
        "bobby callout card conspiracy escape gender introverts macroeconomics monsters pandas \
         polygraph racial ring social space steak stroke superman",
    ),
    (
        "speech",
        "albania austria data destiny floyd humanitarian impeachment inauguration maiden \
         newzealand nixon remarks school telescope trump",
    ),
    (
        "textbook",
        "alamo anthropology artwork chemistry cognition entrepreneurship evoethics governments \
         grit history labor sociology spacetime stats union",
    ),
    (
        "vlog",
        "appearance college covid exams hair hiking lipstick london mermaid pizzeria portland \
         pregnant radiology studying wine",
    ),
    (
        "voyage",
        "athens chatham cleveland coron cuba fortlee guadeloupe isfahan lodz merida oakland \
         phoenix socotra sydfynske thailand tulsa vavau york",
    ),
    (
        "whow",
        "arrogant ballet basil cactus chicken cupcakes elevator flirt glowstick joke languages \
         mice overalls packing parachute procrastinating quidditch quinoa skittles",
    ),
];

/// Both layers, since they come in one archive.
pub(in crate::corpus) fn pin(layer: Layer) -> Pin {
    let checksum_alone = match layer {
        Layer::Full => "bc68704b77e2138871e2ed05845ae2ef0031fdbfb813f15cf0cfa2579bd3a08c",
        Layer::OntoGum => "ed428a5f26a0fa1a813b29ccfb0fb2fb2f11f1f4c29fb5cfdb0b2b0aed247b7c",
    };
    Pin {
        owner: "amir-zeldes",
        name: "gum",
        commit: "72ce5ac14978a324c2fd18d49484e65292cbe316",
        marker_folder: layer.folder(),
        paths: paths(&[Layer::Full, Layer::OntoGum]),
        checksum: "30b112935efd5a5c6075c98df133fe1473cae3cc7ed48e348acd0ec11df3b954",
        former: Some((paths(&[layer]), checksum_alone)),
    }
}

fn paths(layers: &[Layer]) -> Vec<String> {
    let mut paths = Vec::from([SPLITS, "LICENSE.txt"].map(String::from));
    for folder in layers.iter().map(|layer| layer.folder()) {
        for (genre, names) in DOCUMENTS {
            let path = |name| format!("{folder}/GUM_{genre}_{name}.conllu");
            paths.extend(names.split(' ').map(path));
        }
    }
    paths
}
