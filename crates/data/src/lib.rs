//! Documents, file formats, corpora and word vectors.
