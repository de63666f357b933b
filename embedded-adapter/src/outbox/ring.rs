//! Keeps the queue readable past a page that has been wiped.
//!
//! `sequential-storage` clears a page's first word when it begins to fill it, and its last word when
//! it is full. It reads from the oldest page up to the first empty one, so an empty page among full
//! ones would hide every later message.

use core::ops::Range;

use embedded_storage_async::nor_flash::NorFlash;

use super::sealed::Word;

/// What `sequential-storage` takes for a cleared word.
const LEAST_CLEARED_BITS: u32 = 4;

/// Marks as full each empty page that lies between a full one and the one being filled.
pub async fn bridge_gaps<S: NorFlash>(flash: &mut S, range: Range<u32>) -> Result<(), S::Error> {
    let pages = range.step_by(S::ERASE_SIZE);
    let end = |page: u32, length: usize| page + (S::ERASE_SIZE - length) as u32;
    let mut newest = None;
    for (index, page) in pages.clone().enumerate() {
        if is_cleared(flash, page).await? && !is_cleared(flash, end(page, S::READ_SIZE)).await? {
            newest = Some(index);
        }
    }
    let Some(newest) = newest else { return Ok(()) };
    let (word, mut is_past_oldest) = (Word([0; _]), false);
    let zeros = word.0.get(..S::WRITE_SIZE).unwrap_or_default();
    for page in pages.clone().skip(newest + 1).chain(pages.take(newest)) {
        if is_cleared(flash, page).await? {
            is_past_oldest = true;
        } else if is_past_oldest {
            // In this order, a power cut cannot leave a second page that is being filled.
            flash.write(end(page, S::WRITE_SIZE), zeros).await?;
            flash.write(page, zeros).await?;
        }
    }
    Ok(())
}

async fn is_cleared<S: NorFlash>(flash: &mut S, address: u32) -> Result<bool, S::Error> {
    let mut word = Word([0; _]);
    let word = word.0.get_mut(..S::READ_SIZE).unwrap_or_default();
    flash.read(address, word).await?;
    Ok(word.iter().map(|byte| byte.count_zeros()).sum::<u32>() >= LEAST_CLEARED_BITS)
}
