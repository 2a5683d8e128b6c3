//! The code that template languages put among prose.

/// Splits off the `{{ variables }}` and `{% tags %}` of site generators, which are code.
pub(super) fn template_parts(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let opens = |&at: &usize| text[at + 1..].starts_with(['{', '%']);
        let start = text.match_indices('{').map(|(at, _)| at).find(opens);
        let end = match start {
            Some(0) => text.find('}').map_or(text.len(), |at| {
                text.len() - text[at..].trim_start_matches('}').len()
            }),
            _ => start.unwrap_or(text.len()),
        };
        let part;
        (part, text) = text.split_at(end);
        (end > 0).then_some((part, start == Some(0)))
    })
}

/// With a space for each `>` inside `<?php … ?>`, at which an HTML parser would end the block.
pub(super) fn with_php_closed(html: &str) -> String {
    let parts = html
        .split_inclusive("?>")
        .map(|part| match part.find("<?") {
            Some(start) if part.ends_with("?>") => {
                let (before, code) = part[..part.len() - 1].split_at(start);
                [before, &code.replace('>', " "), ">"].concat()
            }
            _ => part.to_owned(),
        });
    parts.collect()
}
