//! Downloads from `hub.invalid`, a name that only these proxies can resolve.

use std::fs;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tempfile::tempdir;

use crate::fetcher_with;
use crate::hub::{CONTENT, ON_MAIN, describe, hub, storage};
use crate::server::{Reply, Server, read_request};

const ENDPOINT: (&str, &str) = ("HF_ENDPOINT", "http://hub.invalid");

/// Accepts a client's request for a tunnel, and gives the host that it named.
type Handshake = fn(&mut TcpStream) -> String;

fn connect(client: &mut TcpStream) -> String {
    let target = read_request(client).path;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    target.trim_end_matches(":80").to_owned()
}

fn socks5(client: &mut TcpStream) -> String {
    let (mut greeting, mut request) = ([0; 3], [0; 5]);
    client.read_exact(&mut greeting).unwrap();
    client.write_all(&[5, 0]).unwrap();
    client.read_exact(&mut request).unwrap();
    let length = usize::from(request[4]);
    let mut name_and_port = vec![0; length + 2];
    client.read_exact(&mut name_and_port).unwrap();
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    String::from_utf8_lossy(&name_and_port[..length]).into()
}

/// The address of a proxy whose every tunnel leads to `server`, and the hosts that it is asked for.
fn proxy(handshake: Handshake, server: &Server) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (target, (sender, hosts)) = (server.url.replace("http://", ""), mpsc::channel());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            sender.send(handshake(&mut client)).unwrap();
            let server = TcpStream::connect(&target).unwrap();
            thread::scope(|scope| {
                scope.spawn(|| io::copy(&mut &client, &mut &server));
                let _ = io::copy(&mut &server, &mut &client);
                let _ = client.shutdown(Shutdown::Both);
            });
        }
    });
    (address, hosts)
}

#[test]
fn a_download_goes_through_an_http_or_a_socks_proxy() {
    for (variable, scheme, handshake) in [
        ("http_proxy", "http", connect as Handshake),
        ("ALL_PROXY", "socks5h", socks5),
    ] {
        let ((address, hosts), cache) = (proxy(handshake, &hub()), tempdir().unwrap());
        let url = format!("{scheme}://{address}");
        let fetcher = fetcher_with(cache.path(), &[ENDPOINT, (variable, &url)]);
        let path = fetcher.hub_file(&ON_MAIN).unwrap();
        assert_eq!(fs::read(path).unwrap(), CONTENT);
        assert_eq!(Vec::from_iter(hosts.try_iter()), ["hub.invalid"; 3]);
    }
}

#[test]
fn the_proxy_is_chosen_anew_after_a_redirect() {
    let mirror = Server::start(|_| describe("http://storage.invalid/file"));
    let (address, hosts) = proxy(connect, &Server::start(storage));
    let cache = tempdir().unwrap();
    let fetcher = mirror.fetcher_with(cache.path(), &[("http_proxy", &address)]);
    fetcher.hub_file(&ON_MAIN).unwrap();
    assert_eq!(Vec::from_iter(hosts.try_iter()), ["storage.invalid"]);
}

#[test]
fn a_socks_proxy_for_everything_does_not_displace_the_one_for_https() {
    let (socks, tunnels) = proxy(socks5, &hub());
    let (https, cache) = (Server::start(|_| Reply::status(403)), tempdir().unwrap());
    let variables = [
        ("HF_ENDPOINT", "https://hub.invalid"),
        ("ALL_PROXY", &format!("socks5h://{socks}")),
        ("HTTPS_PROXY", &https.url),
        ("TRIAD_RETRIES", "0"),
    ];
    let outcome = fetcher_with(cache.path(), &variables).hub_file(&ON_MAIN);
    assert!(outcome.unwrap_err().is_unavailable());
    assert_eq!(https.requests()[0].path, "hub.invalid:443");
    assert_eq!(tunnels.try_iter().count(), 0);
}

/// The system waits 5 seconds for a name server that is down, and so may a proxy.
#[test]
fn a_connection_may_take_longer_than_five_seconds() {
    fn slow(client: &mut TcpStream) -> String {
        thread::sleep(Duration::from_millis(5500));
        connect(client)
    }
    let mirror = Server::start(|_| describe("http://storage.invalid/file"));
    let (address, _hosts) = proxy(slow, &Server::start(storage));
    let cache = tempdir().unwrap();
    let variables = [("http_proxy", &*address), ("TRIAD_RETRIES", "0")];
    let fetcher = mirror.fetcher_with(cache.path(), &variables);
    let path = fetcher.hub_file(&ON_MAIN).unwrap();
    assert_eq!(fs::read(path).unwrap(), CONTENT);
}

#[test]
fn a_proxy_that_fails_is_named_without_its_password() {
    let refusing = Server::start(|_| Reply::status(407));
    let address = refusing.url.replace("http://", "");
    for (scheme, message) in [
        ("http", format!("407, through the proxy {address}")),
        ("ftp", "http_proxy is not the address of".into()),
    ] {
        let (url, cache) = (
            format!("{scheme}://me:hidden@{address}"),
            tempdir().unwrap(),
        );
        let variables = [ENDPOINT, ("http_proxy", &url), ("TRIAD_RETRIES", "0")];
        let fetcher = fetcher_with(cache.path(), &variables);
        let error = fetcher.hub_file(&ON_MAIN).unwrap_err();
        assert!(error.to_string().contains(&message), "{error}");
        assert!(!format!("{error:?} {fetcher:?}").contains("hidden"));
    }
}
