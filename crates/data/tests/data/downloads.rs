//! Named corpora from a server on loopback that stands in for GitHub.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::thread;

use tempfile::TempDir;
use triad_data::{Corpus, Locations, Split};
use triad_fetch::Fetcher;

use crate::support::folder_of;

/// The `tar` command's archive of `folder`, with `folder`'s name on top, as GitHub has it.
fn archive(folder: &Path) -> Vec<u8> {
    let mut tar = Command::new("tar");
    tar.arg("-czhf")
        .arg("-")
        .arg("-C")
        .arg(folder.parent().unwrap());
    let output = tar.arg(folder.file_name().unwrap()).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// A fetcher whose server answers one request with each archive in turn, and then stops.
fn fetcher(cache: &TempDir, archives: Vec<Vec<u8>>) -> Fetcher {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (archive, stream) in archives.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            let length = archive.len();
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
            )
            .unwrap();
            stream.write_all(&archive).unwrap();
        }
    });
    Fetcher::new(cache.path()).with_github_url(url)
}

#[test]
fn a_download_with_other_content_is_bad_data_and_not_unavailable() {
    let served = folder_of(&[("litbank/coref/conll/a_brat.conll", "something else")]);
    let cache = TempDir::new().unwrap();
    let fetcher = fetcher(&cache, vec![archive(&served.path().join("litbank"))]);
    let error = Corpus::load(
        &"litbank".into(),
        &Locations::default().with_fetcher(fetcher),
    )
    .unwrap_err();
    assert!(
        !error.is_unavailable() && error.to_string().contains("bad checksum"),
        "{error}"
    );
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn the_real_corpora_match_their_checksums_and_are_then_cached() {
    let data = std::env::var_os("TRIAD_DATA").expect("TRIAD_DATA is set");
    let cache = TempDir::new().unwrap();
    for (name, repositories) in [
        ("ontogum", &["gum"][..]),
        // One download has both of its layers.
        ("gum", &[]),
        ("litbank", &["litbank", "lrec2020-coref"]),
    ] {
        let archives = repositories
            .iter()
            .map(|name| archive(&Path::new(&data).join(name)));
        let fetcher = fetcher(&cache, archives.collect());
        let fingerprint = |locations| {
            Corpus::load(&name.into(), &locations)
                .unwrap()
                .fingerprint()
        };
        let local = fingerprint(Locations::from_env());
        assert_eq!(
            fingerprint(Locations::default().with_fetcher(fetcher.clone())),
            local
        );
        assert_eq!(
            fingerprint(Locations::default().with_fetcher(fetcher.offline(true))),
            local
        );
    }
}

#[test]
#[ignore = "needs GUM in TRIAD_DATA"]
fn a_cache_with_one_layer_of_gum_still_serves_it_offline() {
    let gum = Path::new(&std::env::var_os("TRIAD_DATA").expect("TRIAD_DATA is set")).join("gum");
    let cache = TempDir::new().unwrap();
    let folder = (cache.path()).join("repositories/amir-zeldes--gum-ed428a5f26a0fa1a");
    let files = triad_data::list_files(gum.join("coref/ontogum/conllu")).unwrap();
    for file in files
        .into_iter()
        .chain(["splits.md", "LICENSE.txt"].map(|name| gum.join(name)))
    {
        let copy = folder.join(file.strip_prefix(&gum).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(file, copy).unwrap();
    }
    let locations = Locations::default().with_fetcher(Fetcher::new(cache.path()).offline(true));
    let load = |name: &str| Corpus::load(&name.into(), &locations);
    assert_eq!(load("ontogum").unwrap().split(Split::Test).len(), 30);
    assert!(load("gum").unwrap_err().is_unavailable());
}
