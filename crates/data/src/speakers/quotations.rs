//! Which words lie inside quotation marks.

/// For each word, whether it is quoted. An opening mark is, and a closing mark is not.
pub fn quoted_words(words: &[String]) -> Vec<bool> {
    let follow = |is_quoted: &mut bool, word: &String| {
        *is_quoted = match word.as_str() {
            "“" | "‘" | "``" => true,
            "”" | "’" | "''" => false,
            "\"" => !*is_quoted,
            _ => *is_quoted,
        };
        Some(*is_quoted)
    };
    words.iter().scan(false, follow).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curly_marks_open_and_close_and_straight_ones_alternate() {
        let words = Vec::from_iter("” a “ b ” c \" d \" e `` f".split(' ').map(String::from));
        let quoted = words.iter().zip(quoted_words(&words));
        let quoted = quoted.filter_map(|(word, is_quoted)| is_quoted.then_some(word));
        assert_eq!(Vec::from_iter(quoted), ["“", "b", "\"", "d", "``", "f"]);
    }
}
