//! A kernel as one node of Burn's autodiff graph, with a backward pass of its own.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::{Autodiff, Backend, DispatchKindConversion, DispatchTensor};
use burn::tensor::Tensor;

const ONE_DEVICE: &str = "an operation's tensors are all on the device of its kernel";

/// From the output's gradient, and which inputs need one, to the gradients of those inputs.
pub(super) type Pullback<P> = Box<dyn FnOnce(P, &[bool]) -> Vec<Option<P>> + Send>;

/// Runs `kernel` on the back end's own tensors, of type `P`. Its second argument says whether its
/// pullback can be called, and so whether it must save anything.
pub(super) fn operation<B: Backend, P: 'static, const N: usize>(
    inputs: [Tensor<2>; N],
    kernel: impl FnOnce(Vec<P>, bool) -> (P, Pullback<P>),
) -> Tensor<2>
where
    DispatchTensor: DispatchKindConversion<B> + DispatchKindConversion<Autodiff<B>>,
{
    if !inputs.iter().any(|input| input.device().is_autodiff()) {
        let inputs = inputs.map(|input| cast(input.try_into_primitive::<B>().expect(ONE_DEVICE)));
        return Tensor::from_primitive::<B>(cast(kernel(inputs.into(), false).0));
    }
    let mut values = Vec::new();
    let nodes = inputs.map(|input| {
        let input = input.autodiff().try_into_primitive::<Autodiff<B>>();
        let (value, node) = input.expect(ONE_DEVICE).into_parts();
        values.push(cast(value));
        node
    });
    let node = Backward::<B, N>::prepare::<NoCheckpointing>(Node(PhantomData), nodes);
    Tensor::from_primitive::<Autodiff<B>>(match node.compute_bound().stateful() {
        OpsKind::Tracked(node) => {
            let (output, pullback) = kernel(values, true);
            node.finish(Saved(Arc::new(Mutex::new(Some(pullback)))), cast(output))
        }
        OpsKind::UnTracked(node) => node.finish(cast(kernel(values, false).0)),
    })
}

/// A back end's tensor type depends on Burn's features, which any crate in a build can add to.
/// So it is matched with the kernel's at run time, after [`Engine`](super::Engine) has checked.
pub(super) fn cast<From: 'static, To: 'static>(value: From) -> To {
    let slot: &mut dyn Any = &mut Some(value);
    (slot.downcast_mut().and_then(Option::take)).expect(ONE_DEVICE)
}

struct Node<P>(PhantomData<fn(P)>);

/// Burn wants a state that can be cloned, though it uses it once.
struct Saved<P>(Arc<Mutex<Option<Pullback<P>>>>);

impl<B: Backend, P: 'static, const N: usize> Backward<B, N> for Node<P> {
    type State = Saved<P>;

    fn backward(self, ops: Ops<Saved<P>, N>, grads: &mut Gradients, _: &mut Checkpointer) {
        let pullback = ops.state.0.lock().ok().and_then(|mut saved| saved.take());
        let pullback = pullback.expect("a graph is run backward once");
        let needed = ops.parents.each_ref().map(Option::is_some);
        let input_grads = pullback(cast(grads.consume::<B>(&ops.node)), &needed);
        // Last to first, as Burn visits its own nodes, so that sums round as in the plain version.
        for (parent, grad) in ops.parents.into_iter().zip(input_grads).rev() {
            if let (Some(parent), Some(grad)) = (parent, grad) {
                grads.register::<B>(parent.id, cast(grad));
            }
        }
    }
}

impl<P> Clone for Saved<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P> fmt::Debug for Saved<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Saved")
    }
}

impl<P> fmt::Debug for Node<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Kernel")
    }
}
