//! A server on loopback, with a stand-in for the model. The command's tests have real models.

mod access;
mod input;
mod limits;
mod openapi;
mod queue;
mod schema;
mod support;
