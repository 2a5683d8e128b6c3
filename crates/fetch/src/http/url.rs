//! Addresses.

use ureq::http::Uri;

/// Percent-encodes a path, keeping its slashes.
pub(crate) fn encode_path(path: &str) -> String {
    path.bytes()
        .map(|byte| match byte {
            b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        })
        .collect()
}

/// The address that a `Location` header in the answer from `base` points to.
pub(super) fn resolve(base: &str, location: &str) -> String {
    let (scheme, rest) = base.split_once("://").unwrap_or(("https", base));
    if location.starts_with("http://") || location.starts_with("https://") {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        let server = rest.split_once('/').map_or(rest, |(server, _)| server);
        format!("{scheme}://{server}{location}")
    } else {
        let folder = rest.rsplit_once('/').map_or(rest, |(folder, _)| folder);
        format!("{scheme}://{folder}/{location}")
    }
}

/// Whether two addresses have the same scheme, host and port.
pub(super) fn is_same_origin(a: &str, b: &str) -> bool {
    let (Ok(a), Ok(b)) = (a.parse::<Uri>(), b.parse::<Uri>()) else {
        return false;
    };
    (a.scheme(), a.authority()) == (b.scheme(), b.authority())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_a_scheme_a_host_and_a_port() {
        for (other, expected) in [
            ("https://HUB.example/api/file?x=1", true),
            ("http://hub.example/file", false),
            ("https://hub.example:8443/file", false),
            ("https://cdn.hub.example/file", false),
            ("https://hub.example@other.example/file", false),
        ] {
            assert_eq!(is_same_origin("https://hub.example/file", other), expected);
        }
    }

    #[test]
    fn locations_are_resolved_against_the_request() {
        for (location, expected) in [
            ("https://b.example/x", "https://b.example/x"),
            ("//b.example/x", "http://b.example/x"),
            ("/x?y=1", "http://a.example:81/x?y=1"),
            ("x", "http://a.example:81/folder/x"),
        ] {
            assert_eq!(
                resolve("http://a.example:81/folder/file", location),
                expected
            );
        }
    }
}
