//! A key and a response, with a form feed between them.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = bytes.split(|&byte| byte == 0x0c).map(triad_fuzz::read);
    if let (Some(Ok(key)), Some(Ok(response))) = (files.next(), files.next())
        && let Ok(aligned) = key.documents()[0].align(&response.documents()[0])
    {
        let entities = aligned.key.entities().iter().chain(&*aligned.response);
        for mention in entities.flat_map(triad_data::Entity::mentions) {
            assert!(
                mention
                    .span()
                    .is_none_or(|span| span.end() <= aligned.key.words().len())
            );
            aligned.key.quote(mention);
            aligned.key.kind(mention);
        }
    }
});
