use std::fs;

use tempfile::tempdir;
use triad_fetch::Fetcher;

use crate::hub::{COMMIT, CONTENT, ON_MAIN, hub};
use crate::repository::{KEPT, archive, corpus, github};
use crate::stored_files;

#[test]
fn an_export_serves_from_another_place_without_the_cache() {
    let (cache, root) = (tempdir().unwrap(), tempdir().unwrap());
    let [export, moved] = ["export", "moved"].map(|name| root.path().join(name));
    let fetcher = hub().fetcher(cache.path()).exporting_to(&export);
    let fetcher = fetcher.with_github_url(&github(archive()).url);
    assert!(fetcher.hub_file(&ON_MAIN).unwrap().starts_with(&export));
    assert!(fetcher.repository(&corpus()).unwrap().starts_with(&export));
    assert_eq!(
        stored_files(&export.join("hub/models--acme--tiny")),
        ["refs/main", &format!("snapshots/{COMMIT}/onnx/model 1.bin")]
    );

    drop(cache);
    fs::rename(export, &moved).unwrap();
    let offline = Fetcher::new(moved).offline(true);
    let path = offline.hub_file(&ON_MAIN).unwrap();
    assert_eq!(fs::read(path).unwrap(), CONTENT);
    assert_eq!(stored_files(&offline.repository(&corpus()).unwrap()), KEPT);
}

#[test]
fn exporting_again_repairs_a_damaged_export() {
    let (cache, export) = (tempdir().unwrap(), tempdir().unwrap());
    let fetcher = hub().fetcher(cache.path()).exporting_to(export.path());
    let fetcher = fetcher.with_github_url(&github(archive()).url);
    let file = || fetcher.hub_file(&ON_MAIN).unwrap();
    let splits = || fetcher.repository(&corpus()).unwrap().join("splits.md");
    fs::write(file(), CONTENT.to_ascii_uppercase()).unwrap();
    fs::write(splits(), "other").unwrap();
    assert_eq!(fs::read(file()).unwrap(), CONTENT);
    assert_eq!(fs::read(splits()).unwrap(), b"train");
}

#[test]
fn a_checkout_is_exported_only_if_it_has_the_pinned_files() {
    let (server, data) = (github(archive()), tempdir().unwrap());
    let checkout = data.path().join("corpus");
    let downloaded = server.fetcher(data.path()).repository(&corpus()).unwrap();
    fs::rename(downloaded, &checkout).unwrap();
    fs::write(checkout.join("README"), "unwanted").unwrap();
    let export = || {
        let (cache, export) = (tempdir().unwrap(), tempdir().unwrap());
        let variables = [("TRIAD_DATA", data.path().to_str().unwrap())];
        let fetcher = server.fetcher_with(cache.path(), &variables).offline(true);
        let folder = fetcher.exporting_to(export.path()).repository(&corpus());
        folder.map(|folder| stored_files(&folder))
    };
    assert_eq!(export().unwrap(), KEPT);
    fs::write(checkout.join("splits.md"), "edited").unwrap();
    assert!(export().unwrap_err().is_unavailable());
}

/// Python's client keeps large files in the cache's own `blobs`, behind two links.
#[cfg(unix)]
#[test]
fn pythons_shared_blobs_are_exported_as_real_files_and_their_loss_is_explained() {
    let (cache, export) = (tempdir().unwrap(), tempdir().unwrap());
    let online = hub().fetcher(cache.path());
    let blob = online.hub_file(&ON_MAIN).unwrap().canonicalize().unwrap();
    let shared = cache.path().join("hub/blobs/ab/abcd");
    fs::create_dir_all(shared.parent().unwrap()).unwrap();
    fs::rename(&blob, &shared).unwrap();
    std::os::unix::fs::symlink("../../blobs/ab/abcd", blob).unwrap();

    let offline = online.clone().offline(true);
    let copy = offline
        .clone()
        .exporting_to(export.path())
        .hub_file(&ON_MAIN);
    fs::remove_file(shared).unwrap();
    assert_eq!(fs::read(copy.unwrap()).unwrap(), CONTENT);

    let error = offline.hub_file(&ON_MAIN).unwrap_err();
    assert!(error.is_unavailable());
    assert!(error.to_string().contains("cp -RL"), "{error}");
    let repaired = online.hub_file(&ON_MAIN).unwrap();
    assert_eq!(fs::read(repaired).unwrap(), CONTENT);
}
