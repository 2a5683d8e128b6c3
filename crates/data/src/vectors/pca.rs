//! Principal component analysis (PCA) of a table of vectors.

use super::table::{add_scaled, mean, normalise};

const ITERATIONS: usize = 8;

/// `count` orthonormal vectors along which the rows vary most. They are found by subspace iteration
/// from the first rows, and so are the same on every machine.
pub(super) fn principal_components(rows: &[&[f32]], count: usize) -> Vec<Vec<f32>> {
    let width = rows.first().map_or(0, |row| row.len());
    let centre = mean(width, rows.iter().copied());
    let mut covariance = vec![vec![0.0; width]; width];
    let mut basis = vec![vec![0.0; width]; count];
    for (index, row) in rows.iter().enumerate() {
        let mut row = row.to_vec();
        add_scaled(&mut row, -1.0, &centre);
        for (sums, &value) in covariance.iter_mut().zip(&row) {
            add_scaled(sums, value, &row);
        }
        if let Some(start) = basis.get_mut(index) {
            *start = row;
        }
    }
    for _ in 0..ITERATIONS {
        for index in 0..count {
            let mut next = vec![0.0; width];
            for (row, &value) in covariance.iter().zip(&basis[index]) {
                add_scaled(&mut next, value, row);
            }
            for earlier in &basis[..index] {
                let overlap = dot(&next, earlier);
                add_scaled(&mut next, -overlap, earlier);
            }
            normalise(&mut next);
            basis[index] = next;
        }
    }
    basis
}

pub(super) fn project(vector: &[f32], basis: &[Vec<f32>]) -> Vec<f32> {
    basis.iter().map(|axis| dot(vector, axis)).collect()
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_components_are_the_axes_of_a_box_from_the_longest() {
        let axes = [[0.6, 0.8, 0.0], [0.0, 0.0, 1.0], [0.8, -0.6, 0.0]];
        let corner = |signs: usize| -> Vec<f32> {
            let step = |axis: usize| [9.0, 3.0, 1.0][axis] * [1.0, -1.0][signs >> axis & 1];
            let value = |at: usize| 5.0 + (0..3).map(|a| step(a) * axes[a][at]).sum::<f32>();
            (0..3).map(value).collect()
        };
        let corners: Vec<Vec<f32>> = (0..8).map(corner).collect();
        let found =
            super::principal_components(&Vec::from_iter(corners.iter().map(Vec::as_slice)), 2);
        assert_eq!(found.len(), 2);
        for (found, axis) in found.iter().zip(axes) {
            assert!(super::dot(found, &axis).abs() > 0.9999, "{found:?}");
        }
    }
}
