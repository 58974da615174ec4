package io.rdmaconnect.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A worker loads the plugin on the class path, where {@code module-info} enforces nothing. */
class LayersTest {
  private static final String ROOT = "io.rdmaconnect.";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.rdmaconnect");

  @Test
  void noPackagesFormACycle() {
    slices().matching("io.rdmaconnect.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  /** Each row gives a layer, and all of the project that it may use besides {@code common}. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          common..,                     common..
          transport,                    transport
          transport.config,             transport
          transport.spi,                transport
          transport.linux,              transport
          transport.buffer,             transport transport.spi
          transport.protocol.send,      transport transport.spi transport.buffer transport.protocol
          transport.protocol.control,   transport transport.spi transport.buffer transport.protocol
          transport.protocol.ring,      transport transport.spi transport.buffer transport.protocol transport.protocol.control
          transport.protocol.table,     transport transport.spi transport.buffer transport.protocol transport.protocol.control
          transport.shm,                transport transport.spi transport.linux
          transport.udp,                transport transport.spi transport.linux
          transport.verbs..,            transport transport.spi transport.linux
          formats,                      formats
          formats.codec,                formats
          formats.avro,                 formats formats.codec
          formats.binary,               formats formats.codec
          formats.comtrade,             formats formats.codec
          formats.json,                 formats formats.codec
          formats.protobuf,             formats formats.codec
          formats.text,                 formats formats.codec
          connector..,                  transport formats
          connector.worker,             connector.worker
          cli..,                        transport formats connector.records connector.avro..
          """)
  void aLayerUsesOnlyThoseBelowIt(String layer, String below) {
    String[] allowed =
        Stream.of((layer + " common.. " + below).split(" "))
            .map(ROOT::concat)
            .toArray(String[]::new);

    noClasses()
        .that()
        .resideInAPackage(ROOT + layer)
        .should()
        .dependOnClassesThat(resideInAPackage(ROOT + ".").and(not(resideInAnyPackage(allowed))))
        .check(PRODUCT);
  }

  @Test
  void theSharedModuleNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage(ROOT + "common..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(ROOT + "common..", "java..", "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void noProtocolReadsAClock() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "transport.protocol..")
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(PRODUCT);
  }
}
