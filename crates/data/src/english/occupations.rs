//! Occupations, for data augmentation.

use super::WordList;

/// Occupations of one word whose form tells no gender.
pub const OCCUPATIONS: WordList = WordList(
    "accountant administrator adviser analyst architect artist assistant astronomer athlete \
     attendant auditor babysitter baker banker barber bartender beautician biologist bookkeeper \
     builder butcher caregiver caretaker carpenter cashier chef chemist choreographer cleaner clerk \
     coach consultant cook counsellor courier curator dancer decorator dentist designer detective \
     developer dietitian diplomat director dispatcher doctor dressmaker driver economist editor \
     electrician engineer executive farmer firefighter florist gardener geologist guard \
     hairdresser historian housekeeper hygienist inspector instructor interpreter investor janitor \
     journalist judge labourer lawyer lecturer librarian locksmith machinist manager mathematician \
     mechanic midwife miner musician nanny nurse nutritionist officer optician painter paralegal \
     paramedic pharmacist photographer physician physicist pilot plumber porter professor \
     programmer psychologist receptionist recruiter reporter researcher roofer sailor scientist \
     secretary sheriff shopkeeper singer soldier stylist supervisor surgeon surveyor tailor teacher \
     technician therapist translator trucker tutor typist veterinarian weaver welder writer",
);
