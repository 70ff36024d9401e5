//! Kernels over the crate image. The expectations are model-labelled; `docs/reach.md` defines them.

use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage, RgbaImage};

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn to_grey(source: &RgbImage, grey: &mut GrayImage) {
    for (x, y, &Rgb([r, g, b])) in source.enumerate_pixels() {
        let luma = (77 * r as u32 + 150 * g as u32 + 29 * b as u32) >> 8;
        grey.put_pixel(x, y, Luma([luma as u8]));
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn apply_tone_curve(picture: &mut RgbaImage, curve: &[u8; 256]) {
    for pixel in picture.pixels_mut() {
        for channel in &mut pixel.0[..3] {
            *channel = curve[*channel as usize];
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn box_blur(source: &GrayImage, blurred: &mut GrayImage, radius: i32) {
    let (width, height) = source.dimensions();
    let area = ((2 * radius + 1) * (2 * radius + 1)) as u32;
    for y in 0..height {
        for x in 0..width {
            let mut sum = 0;
            for dy in -radius..=radius {
                for dx in -radius..=radius {
                    let sx = (x as i32 + dx).clamp(0, width as i32 - 1) as u32;
                    let sy = (y as i32 + dy).clamp(0, height as i32 - 1) as u32;
                    sum += source.get_pixel(sx, sy)[0] as u32;
                }
            }
            blurred.put_pixel(x, y, Luma([(sum / area) as u8]));
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn sobel(source: &GrayImage) -> GrayImage {
    let (width, height) = source.dimensions();
    let mut edges = GrayImage::new(width, height);
    let at = |x, y| source.get_pixel(x, y)[0] as i32;
    for y in 1..height - 1 {
        for x in 1..width - 1 {
            let gx = at(x + 1, y - 1) + 2 * at(x + 1, y) + at(x + 1, y + 1)
                - (at(x - 1, y - 1) + 2 * at(x - 1, y) + at(x - 1, y + 1));
            let gy = at(x - 1, y + 1) + 2 * at(x, y + 1) + at(x + 1, y + 1)
                - (at(x - 1, y - 1) + 2 * at(x, y - 1) + at(x + 1, y - 1));
            edges.put_pixel(x, y, Luma([(gx.abs() + gy.abs()).min(255) as u8]));
        }
    }
    edges
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn halve(source: &GrayImage) -> GrayImage {
    ImageBuffer::from_fn(source.width() / 2, source.height() / 2, |x, y| {
        let at = |dx, dy| source[(2 * x + dx, 2 * y + dy)][0] as u16;
        Luma([((at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1) + 2) / 4) as u8])
    })
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn resize_bilinear(source: &RgbImage, target: &mut RgbImage) {
    let scale_x = source.width() as f32 / target.width() as f32;
    let scale_y = source.height() as f32 / target.height() as f32;
    for y in 0..target.height() {
        let sy = y as f32 * scale_y;
        let (y0, fy) = (sy as u32, sy.fract());
        let y1 = (y0 + 1).min(source.height() - 1);
        for x in 0..target.width() {
            let sx = x as f32 * scale_x;
            let (x0, fx) = (sx as u32, sx.fract());
            let x1 = (x0 + 1).min(source.width() - 1);
            let pixel = target.get_pixel_mut(x, y);
            for c in 0..3 {
                let at = |x, y| source.get_pixel(x, y)[c] as f32;
                let top = at(x0, y0) * (1.0 - fx) + at(x1, y0) * fx;
                let bottom = at(x0, y1) * (1.0 - fx) + at(x1, y1) * fx;
                pixel[c] = (top * (1.0 - fy) + bottom * fy) as u8;
            }
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn rotate_clockwise(source: &RgbaImage, rotated: &mut RgbaImage) {
    let (width, height) = source.dimensions();
    assert_eq!(rotated.dimensions(), (height, width));
    for y in 0..height {
        for x in 0..width {
            rotated.put_pixel(height - 1 - y, x, *source.get_pixel(x, y));
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn blend_rows(background: &mut RgbImage, overlay: &RgbaImage) {
    for (below, above) in background.rows_mut().zip(overlay.rows()) {
        for (below, above) in below.zip(above) {
            let alpha = above[3] as u32;
            for c in 0..3 {
                let mixed = above[c] as u32 * alpha + below[c] as u32 * (255 - alpha);
                below[c] = (mixed / 255) as u8;
            }
        }
    }
}

/// Expect: reductions
#[unsafe(no_mangle)]
pub fn channel_histograms(picture: &RgbImage, counts: &mut [[u32; 256]; 3]) {
    for pixel in picture.pixels() {
        for (histogram, &value) in counts.iter_mut().zip(&pixel.0) {
            histogram[value as usize] += 1;
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn julia_set(picture: &mut GrayImage, c_re: f32, c_im: f32) {
    let (scale_x, scale_y) = (3.0 / picture.width() as f32, 3.0 / picture.height() as f32);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let (mut re, mut im) = (x as f32 * scale_x - 1.5, y as f32 * scale_y - 1.5);
        let mut count = 0;
        while count < 255 && re * re + im * im <= 4.0 {
            (re, im) = (re * re - im * im + c_re, 2.0 * re * im + c_im);
            count += 1;
        }
        *pixel = Luma([count]);
    }
}

/// Expect: sequential
#[unsafe(no_mangle)]
pub fn integral_image(source: &GrayImage, sums: &mut ImageBuffer<Luma<u32>, Vec<u32>>) {
    for y in 0..source.height() {
        let mut row_sum = 0;
        for x in 0..source.width() {
            row_sum += source.get_pixel(x, y)[0] as u32;
            let above = sums.get_pixel(x + 1, y)[0];
            sums.put_pixel(x + 1, y + 1, Luma([above + row_sum]));
        }
    }
}
