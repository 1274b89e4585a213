/** One class for each common mistake. Do not copy them. */
@NullMarked
package com.example.shop.mistakes;

import org.jspecify.annotations.NullMarked;
