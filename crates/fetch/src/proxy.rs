//! Chooses a proxy from the environment's variables, as curl does.
//!
//! ureq's own choice prefers `ALL_PROXY` whatever the scheme, and misses subdomains in `NO_PROXY`.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

/// A variable's name and value. The value may hold a password, so no message quotes it.
type Variable = (&'static str, String);

#[derive(Clone)]
pub(crate) struct Proxies {
    http: Option<Variable>,
    https: Option<Variable>,
    no_proxy: String,
}

impl Proxies {
    pub(crate) fn from_variables(lookup: impl Fn(&str) -> Option<String>) -> Self {
        let first = |names: &[&'static str]| {
            let mut values = names.iter().filter_map(|&name| Some((name, lookup(name)?)));
            values.find(|(_, value)| !value.is_empty())
        };
        let no_proxy = first(&["no_proxy", "NO_PROXY"]);
        // Where curl would connect directly, these serve any scheme: some setups have no other.
        let last_resort = || first(&["http_proxy", "HTTP_PROXY"]);
        Self {
            http: first(&["http_proxy", "all_proxy", "ALL_PROXY"]).or_else(last_resort),
            https: first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"])
                .or_else(last_resort),
            no_proxy: no_proxy.map(|(_, hosts)| hosts).unwrap_or_default(),
        }
    }

    /// A proxy that cannot be used is an error, and no reason to connect directly.
    pub(crate) fn choose(&self, uri: &Uri) -> Result<Option<Proxy>, String> {
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']', '.']);
        let host = host.to_ascii_lowercase();
        let variable = match uri.scheme_str() {
            Some("https") => &self.https,
            _ => &self.http,
        };
        match variable {
            Some((name, value)) if !is_loopback(&host) && !self.excludes(&host) => {
                Proxy::new(value.trim()).map(Some).map_err(|_| {
                    format!("{name} is not the address of an HTTP, HTTPS, SOCKS4 or SOCKS5 proxy")
                })
            }
            _ => Ok(None),
        }
    }

    fn excludes(&self, host: &str) -> bool {
        let list = self.no_proxy.to_ascii_lowercase();
        let mut entries = list
            .split([',', ' ', '\t'])
            .filter(|entry| !entry.is_empty());
        entries.any(|entry| {
            entry == "*"
                || match host.parse() {
                    Ok(address) => is_in_network(address, entry).unwrap_or(false),
                    Err(_) => is_in_domain(host, entry),
                }
        })
    }
}

/// A proxy's loopback is not ours.
fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

fn is_in_domain(host: &str, domain: &str) -> bool {
    let domain = domain
        .strip_prefix("*.")
        .unwrap_or(domain)
        .trim_matches('.');
    (host.strip_suffix(domain)).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// `network` is an address, with or without a prefix length. `None` if it is something else.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let Some((start, prefix)) = network.split_once('/') else {
        return Some(address == network.parse::<IpAddr>().ok()?);
    };
    let shared_bits = match (address, start.parse().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= prefix.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(variables: &[(&str, &str)], url: &str) -> Option<String> {
        let proxies = Proxies::from_variables(|name| {
            let variable = variables.iter().find(|(key, _)| *key == name);
            variable.map(|(_, value)| value.to_string())
        });
        let proxy = proxies.choose(&url.parse().unwrap()).unwrap();
        proxy.map(|proxy| proxy.host().to_owned())
    }

    #[test]
    fn the_schemes_own_variable_comes_first_and_lower_case_before_upper() {
        let variables = [
            ("https_proxy", "a:1"),
            ("HTTPS_PROXY", "http://b:1"),
            ("http_proxy", "http://c:1/"),
            ("all_proxy", "socks5h://d:1"),
            ("ALL_PROXY", "socks5://e:1"),
            ("HTTP_PROXY", "http://f:1"),
        ];
        let each = |url| (0..6).map(move |first| chosen(&variables[first..], url));
        let hosts = |url| String::from_iter(each(url).map(|host| host.unwrap_or("-".into())));
        assert_eq!(hosts("https://hub.example"), "abddef");
        assert_eq!(hosts("http://hub.example"), "cccdef");
        assert_eq!(hosts("http://localhost:8000"), "------");
        assert_eq!(hosts("https://[::1]"), "------");
        assert_eq!(chosen(&variables[..2], "http://hub.example"), None);
        let blank = [("https_proxy", ""), ("HTTPS_PROXY", "b:1")];
        assert_eq!(chosen(&blank, "https://hub.example").unwrap(), "b");
    }

    #[test]
    fn no_proxy_takes_domains_addresses_and_networks() {
        for (list, host, is_direct) in [
            ("corp.example", "corp.example", true),
            ("corp.example", "hub.corp.example:8443", true),
            ("corp.example", "notcorp.example", false),
            ("hub.corp.example", "corp.example", false),
            (".corp.example", "corp.example", true),
            ("*.corp.example", "hub.corp.example", true),
            ("a.example, Corp.Example.", "HUB.corp.example.", true),
            ("a.example corp.example", "corp.example", true),
            (",. ,", "corp.example", false),
            ("*", "corp.example", true),
            ("192.0.2.7", "192.0.2.7", true),
            ("2.7", "192.0.2.7", false),
            ("192.0.2.0/25", "192.0.2.127", true),
            ("192.0.2.0/25", "192.0.2.128", false),
            ("192.0.2.7/33", "192.0.2.7", false),
            ("2001:db8::/32", "[2001:db8::1]", true),
            ("2001:db8::/32", "192.0.2.7", false),
        ] {
            let variables = [("HTTPS_PROXY", "p:1"), ("NO_PROXY", list)];
            let proxy = chosen(&variables, &format!("https://{host}/file"));
            assert_eq!(proxy.is_none(), is_direct, "{host} with {list}");
        }
    }
}
