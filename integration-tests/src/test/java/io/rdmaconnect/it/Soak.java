package io.rdmaconnect.it;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Marks a long or repeated form of a test, which only {@code ./run soak} runs. CI does not run it,
 * so a short form of the same test must stay in {@code ./run test}.
 */
@Tag("soak")
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@interface Soak {}
