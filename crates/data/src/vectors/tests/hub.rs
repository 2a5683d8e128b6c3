use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use sha2::{Digest, Sha256};
use triad_fetch::Fetcher;

use super::{assert_close, dot, words, zip_of};
use crate::vectors::{Error, VectorSource, load};

/// The address of a hub on loopback that has `content` for every file whose name ends in `ending`.
fn hub(ending: &'static str, content: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let etag: String = Sha256::digest(&content)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let (commit, length) = ("c".repeat(40), content.len());
    let headers =
        format!("ETag: \"{etag}\"\r\nX-Repo-Commit: {commit}\r\nContent-Length: {length}");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let request: Vec<&str> = lines[0].split(' ').collect();
            let status = if request[1].ends_with(ending) {
                "200 OK"
            } else {
                "403 Forbidden"
            };
            let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\n{headers}\r\n\r\n");
            let body: &[u8] = if request[0] == "GET" { &content } else { b"" };
            stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        }
    });
    url
}

#[test]
fn glove_is_read_from_its_zip_archive_and_then_from_the_cache() {
    let archive = zip_of(&[("glove.840B.300d.txt", ", 1 2\nthe 3 4\n. . . 5 6\n")]);
    let cache = tempfile::tempdir().unwrap();
    let fetcher =
        Fetcher::new(cache.path()).with_hub_endpoint(hub("/glove.840B.300d.zip", archive));
    let wanted = words(&["The"]);
    let vectors = load(&VectorSource::Glove, &wanted, &fetcher).unwrap();
    assert_eq!(vectors.get("The").unwrap(), [3.0, 4.0]);
    assert_eq!(vectors.description(), "glove.840B.300d.txt, 2 wide");
    assert_eq!(
        load(&VectorSource::Glove, &wanted, &fetcher.offline(true)).unwrap(),
        vectors
    );
}

#[test]
fn exported_vectors_load_offline() {
    let archive = zip_of(&[("glove.840B.300d.txt", "the 3 4\n")]);
    let [cache, export] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let fetcher = Fetcher::new(cache.path())
        .with_hub_endpoint(hub("/glove.840B.300d.zip", archive))
        .exporting_to(export.path());
    assert_eq!(VectorSource::Glove.download(&fetcher).unwrap().len(), 1);
    drop(cache);
    let offline = Fetcher::new(export.path()).offline(true);
    let vectors = load(&VectorSource::Glove, &words(&["the"]), &offline).unwrap();
    assert_eq!(vectors.get("the").unwrap(), [3.0, 4.0]);
}

#[test]
fn a_refusal_allows_a_fallback_and_a_bad_checksum_does_not() {
    let cache = tempfile::tempdir().unwrap();
    let fetcher =
        Fetcher::new(cache.path()).with_hub_endpoint(hub("/tokenizer.json", b"{}".to_vec()));
    let error = |source| load(&source, &words(&["the"]), &fetcher).unwrap_err();
    assert!(error(VectorSource::Glove).is_unavailable());
    let altered = error(VectorSource::MiniLm);
    assert!(!altered.is_unavailable());
    assert!(
        altered.to_string().contains("tokenizer.json: bad checksum"),
        "{altered}"
    );
    assert!(matches!(error(VectorSource::Learned), Error::NeedsText));
}

#[test]
#[ignore = "downloads a model from the hub"]
fn minilm_agrees_with_numpy() {
    let wanted = words(&["Ilse", "the", "she", "her", "🙂"]);
    let vectors = load(
        &VectorSource::MiniLm,
        &wanted,
        &Fetcher::from_env().unwrap(),
    )
    .unwrap();
    assert_eq!((vectors.len(), vectors.width()), (4, 384));
    let vector = |word| vectors.get(word).unwrap();
    assert_close(
        &vector("Ilse")[..3],
        &[-0.081_862_9, 0.006_578_3, -0.066_233_2],
    );
    assert_close(
        &vector("the")[..3],
        &[-0.000_563_9, -0.018_265_9, 0.000_087_1],
    );
    assert!(dot(vector("she"), vector("her")) > dot(vector("she"), vector("the")));
}

#[test]
#[ignore = "downloads a model from the hub"]
fn t5_is_narrow_knows_case_and_keeps_like_words_together() {
    let wanted = words(&["She", "she", "he", "river", "🙂"]);
    let vectors = load(&VectorSource::T5, &wanted, &Fetcher::from_env().unwrap()).unwrap();
    assert_eq!((vectors.len(), vectors.width()), (4, 50));
    let like_she = |word| dot(vectors.get("she").unwrap(), vectors.get(word).unwrap());
    assert!(like_she("She") < 0.99);
    assert!(like_she("She").min(like_she("he")) > like_she("river") + 0.3);
}
